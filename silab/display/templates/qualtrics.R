# Reading Qualtrics's export

# A text without what exports differ in: markup, piped text, case, spacing, and a spreadsheet's apostrophe.
spelt <- function(text) {
  text <- gsub("\\$\\{[a-z]+://(Field/)?([^}/]*)[^}]*\\}", "{\\2}", gsub("</?[A-Za-z][^>]*>", " ", text))
  entities <- c("&nbsp;" = " ", "&lt;" = "<", "&gt;" = ">", "&quot;" = '"', "&#39;" = "'", "&#36;" = "$", "&amp;" = "&")
  for (entity in names(entities)) text <- gsub(entity, entities[[entity]], text, fixed = TRUE)
  text <- tolower(gsub("[[:space:]]", "", gsub("\u00a0", "", sub("^'", "", text), fixed = TRUE)))
  numeric <- grepl("^[+-]?[0-9]+[.]?[0-9]*$", text)
  replace(text, numeric, as.character(as.numeric(text[numeric])))
}
# The place of each cell among the texts. One that reads exactly as a text does is that text.
place_in <- function(cells, texts) {
  exact <- match(sub("^'", "", cells), sub("^'", "", texts))
  loose <- spelt(texts)
  ifelse(is.na(exact), match(spelt(cells), replace(loose, loose %in% loose[duplicated(loose)], NA)), exact)
}

# Qualtrics's TSV is in UTF-16, and a spreadsheet may save a CSV again with semicolons and empty rows.
read_table <- function(path) {
  if (identical(readBin(path, "raw", 2), as.raw(c(0xff, 0xfe)))) {
    bytes <- iconv(list(readBin(path, "raw", file.size(path))[-(1:2)]), "UTF-16LE", "UTF-8", toRaw = TRUE)[[1]]
    writeBin(bytes, path <- tempfile())
  }
  marks <- c(",", ";", "\t")
  first <- charToRaw(c(readLines(path, 1, warn = FALSE), "")[1])
  counts <- sapply(marks, function(mark) sum(first == charToRaw(mark)))
  if (!any(counts > 0)) stop("The first line of the export must name its columns.", call. = FALSE)
  rows <- read_export(path = path, sep = marks[which.max(counts)])
  rows[Reduce(`|`, lapply(rows, function(cells) trimws(cells) != "")), , drop = FALSE]
}

# The responses of people. A column is known by its name, and by its id in the third row of the header.
read_qualtrics <- function(path, keep_unfinished) {
  if (!file.exists(path)) stop("There is no file ", path, ".", call. = FALSE)
  if (grepl("[.]zip$", path, ignore.case = TRUE)) path <- unzip(path, exdir = tempfile(), junkpaths = TRUE)[1]
  rows <- read_table(path)
  header <- c(grep("ImportId", head(rows[[1]], 2), fixed = TRUE), grep("^(Start Date|Response ?ID)$", rows[1, 1]), 0)[1]
  part <- function(key) {
    cells <- if (header) unlist(rows[header, ], use.names = FALSE) else character(ncol(rows))
    ifelse(grepl(key, cells), sub(paste0(".*", key, "[\"']: *[\"']([^\"']*).*"), "\\1", cells), "")
  }
  ids <- gsub("(?<=[0-9])-(?=[0-9]|TEXT)", "_", sub("_$", "", paste0(part("ImportId"), "_", part("choiceId"))), perl = TRUE)
  headings <- names(rows)
  rows <- rows[seq_len(nrow(rows)) > header, , drop = FALSE]
  own <- function(id, name) {
    place <- if (any(ids != "")) match(id, ids) else match(name, headings)
    if (is.na(place)) character(nrow(rows)) else tolower(trimws(rows[[place]]))
  }
  status <- own("status", "Status")
  finished <- own("finished", "Finished")
  channel <- own("distributionChannel", "DistributionChannel")
  trial <- grepl("preview|test|spam|^(1|2|8|9|12|17|40)$", status) | channel %in% c("preview", "test")
  responses <- own("_recordId", "ResponseId")
  copy <- duplicated(responses) & length(unique(responses)) > 1 & responses != ""
  unfinished <- finished %in% c("0", "false") & !trial & !copy
  kept <- !trial & !copy & (keep_unfinished | !unfinished)
  cat(sprintf("%d responses count. Left out: %d previews, tests or spam, and %d copies. Unfinished, and %s: %d.\n",
              sum(kept), sum(trial), sum(copy), if (keep_unfinished) "kept" else "left out", sum(unfinished)))
  if (!any(kept)) stop("The export has no response of a person.", call. = FALSE)
  source <- c(intersect(c("made up", "simulated"), channel), "people")[1]
  if (source != "people") cat("THESE ANSWERS ARE ", toupper(source), ". No person gave them.\n", sep = "")
  sign <- setdiff(c(status, finished), "")
  style <- if (length(sign)) if (grepl("^[0-9]+$", sign[1])) "codes" else "labels"
  list(rows = rows[kept, , drop = FALSE], ids = ids, names = headings, source = source, style = style,
       finished = !unfinished[kept])
}

# A column's cells, or NULL. Qualtrics's own columns come first, so of two with one name the later is the study's.
column <- function(name, id = "", blank = "-99") {
  place <- if (id != "" && any(grepl("QID", export$ids))) match(id, export$ids) else
    rev(which(sub("^'", "", export$names) == sub("^'", "", name)))[1]
  if (is.na(place)) return(NULL)
  cells <- trimws(export$rows[[place]])
  replace(cells, cells %in% blank, "")  # -99 is seen, and not answered
}
first_filled <- function(columns) {
  Reduce(function(cells, more) ifelse(cells == "", more, cells), Filter(length, columns), character(nrow(export$rows)))
}

# Each arm may have its own copy of a question, so it has one or more `columns`, with their `ids` if those are known.
# `values` is NA off the scale. `exported` has what the labels may be in an export, where that differs.
# A number in a plain text box has in `typed` its language's decimal mark. `blank` is an option that is exported as no tick.
question <- function(name, columns = name, ids = "", labels = NULL, codes = NULL, values = NULL, exported = labels,
                     several = FALSE, range = c(-Inf, Inf), typed = NULL, blank = NULL) as.list(environment())

# A row for each person and a column for each option, or NULL if some cell is none of the `texts`.
ticks <- function(question, cells, texts) {
  if (!question$several) {
    places <- place_in(cells, texts)
    return(if (all(!is.na(places) | cells %in% c("", "NA"))) outer(places, seq_along(texts), `==`) & cells != "")
  }
  # A label may hold a comma, so the longest are taken first.
  rest <- paste0(",", ifelse(grepl("^[-0-9,]*$", cells), cells, spelt(cells)), ",")
  chosen <- matrix(FALSE, length(cells), length(texts))
  for (option in order(-nchar(texts))) {
    listed <- paste0(",", spelt(texts[option]), ",")
    chosen[, option] <- grepl(listed, rest, fixed = TRUE)
    rest <- sub(listed, ",", rest, fixed = TRUE)
  }
  if (all(grepl("^,*$", rest))) chosen
}
readings_of <- function(question, cells) {
  labels <- ticks(question, cells, question$exported)
  if (is.null(labels)) labels <- ticks(question, cells, question$labels)
  Filter(length, list(labels = labels, codes = ticks(question, cells, question$codes)))
}
# Qualtrics may also give a column for each option.
split_cells <- function(question) {
  each <- lapply(seq_along(question$codes), function(option) {
    suffixed <- function(names) ifelse(names == "", "", paste0(names, "_", question$codes[option]))
    Filter(length, Map(column, suffixed(question$columns), suffixed(question$ids), ""))
  })
  if (any(lengths(each) > 0)) matrix(sapply(each, first_filled), ncol = length(each))
}

# Each person has their own way to write a number. Only one such as 1,250 goes by the language's decimal mark.
typed_amounts <- function(question, cells) {
  bare <- trimws(sub("%$", "", gsub("[\u00a0\u202f\u2009]", " ", sub("^'", "", cells))))
  bare <- gsub("\u2019", "'", sub(" ?[$\u20ac\u00a3]$", "", sub("^([+-]?)[$\u20ac\u00a3] ?", "\\1", bare)))
  value <- rep(NA_real_, length(cells))
  for (mark in c(setdiff(c(".", ","), question$typed), question$typed)) {
    groups <- paste0("[", setdiff(c(".", ","), mark), " ']")
    form <- sprintf("^[+-]?(([0-9]+|[1-9][0-9]{0,2}(%s[0-9]{3})+)([%s][0-9]*)?|[%s][0-9]+)([eE][+-]?[0-9]+)?$", groups, mark, mark)
    fits <- grepl(form, bare)
    value[fits] <- as.numeric(sub(",", ".", gsub(groups, "", bare[fits]), fixed = TRUE))
  }
  value[which(abs(value) >= 1e15)] <- NA
  unusable <- sum(is.na(value) & !cells %in% c("", "NA"))
  if (unusable) cat("Left out ", unusable, " typed answers to ", question$name, " that are no plain number.\n", sep = "")
  list(value = value, given = !is.na(value))
}
amounts <- function(question, cells) {
  if (!is.null(question$typed)) return(typed_amounts(question, cells))
  value <- suppressWarnings(as.numeric(sub("^'", "", cells)))
  wrong <- !cells %in% c("", "NA") & (!is.finite(value) | value < question$range[1] | value > question$range[2])
  if (any(wrong)) stop(cells[wrong][1], " is no possible answer to ", question$name, ".", call. = FALSE)
  list(value = value, given = !is.na(value))
}
# `none` marks those who are said to have ticked nothing, and `seen` those who are said to have seen it.
choices <- function(question, chosen, none = FALSE, seen = FALSE) {
  chosen[is.na(chosen)] <- FALSE
  given <- rowSums(chosen) > 0 | none
  on_scale <- given & rowSums(chosen[, is.na(question$values), drop = FALSE]) == 0
  value <- ifelse(on_scale, question$values[max.col(chosen, "first")], NA)
  list(value = value, given = given, on_scale = on_scale, chosen = chosen, labels = question$labels, seen = seen,
       blank = question$blank)
}

# Where numbers could be labels or codes, the other questions show which, or else the columns Status and Finished do.
read_answers <- function(...) {
  questions <- list(...)
  found <- lapply(questions, function(question) Filter(length, Map(column, question$columns, question$ids)))
  cells <- lapply(found, first_filled)
  none <- Map(function(question, cells) {
    question$several & cells == "0" & !"0" %in% c(question$codes, question$labels) & !all(cells %in% c("", "0", "1"))
  }, questions, cells)
  cells <- Map(replace, cells, none, "")
  readings <- Map(function(question, cells) if (length(question$labels)) readings_of(question, cells), questions, cells)
  styles <- Reduce(intersect, lapply(Filter(length, readings), names), c("labels", "codes"))
  style <- if (length(styles) == 1) styles else export$style
  answers <- Map(function(question, found, cells, readings, none) {
    split <- if (question$several && !length(found)) split_cells(question)
    if (!length(found) && is.null(split)) cat("The export has no column for ", question$name, ".\n", sep = "")
    if (!length(question$labels)) return(amounts(question, cells))
    if (!is.null(split)) {
      return(choices(question, split != "" & split != "0" & split != "-99", rowSums(split == "0") > 0, rowSums(split == "-99") > 0))
    }
    if (!length(readings)) {
      strange <- Filter(function(cell) !length(readings_of(question, cell)), unique(cells))
      stop(c(strange, "A mix of labels and codes")[1], " is no possible answer to ", question$name, ".", call. = FALSE)
    }
    if (any(style %in% names(readings))) readings <- readings[style]
    shared <- question$codes %in% question$codes[duplicated(question$codes)]
    blurred <- identical(names(readings), "codes") && any(readings$codes[, shared], na.rm = TRUE) &&
      nrow(unique(cbind(question$codes, question$values))) > length(unique(question$codes))
    if (blurred || length(unique(lapply(readings, which))) > 1) {
      stop("The numbers in ", question$name, " could mean several options. Export labels, with Status.", call. = FALSE)
    }
    choices(question, readings[[1]], none, first_filled(Map(column, question$columns, question$ids, "")) == "-99")
  }, questions, found, cells, readings, none)
  setNames(answers, sapply(questions, `[[`, "name"))
}

# Each person's value of a question, or NA for a blank and for an answer off the scale.
answer_to <- function(name) answers[[match(name, names(answers))]]
values <- function(name) answer_to(name)$value
scored <- function(values, times, plus) values * times + plus
# The same, where these options count as their `worth`, and all others as 0.
counts <- function(name, labels, worth = 1, off_scale = FALSE) {
  answer <- answer_to(name)
  answer$chosen[rowSums(answer$chosen) == 0, answer$labels %in% answer$blank] <- TRUE
  chosen <- answer$chosen[, match(labels, answer$labels), drop = FALSE]
  ifelse(if (off_scale) answer$given else answer$on_scale, apply(t(chosen) * worth, 2, max), NA)
}
chose_just <- function(name, labels) {
  answer <- answer_to(name)
  ifelse(answer$on_scale, colSums(t(answer$chosen) != answer$labels %in% labels) == 0, NA)
}
label_of <- function(name) {
  answer <- answer_to(name)
  ifelse(answer$on_scale, answer$labels[max.col(answer$chosen, "first")], "")
}

# Conditions. A sign has a test for each level. The first sign of which just one test holds gives a person's level.
level_by <- function(name, levels, ...) {
  found <- first_filled(lapply(list(...), function(sign) {
    holding <- do.call(cbind, lapply(sign, rep_len, nrow(export$rows)))
    ifelse(rowSums(holding) == 1, levels[max.col(holding, "first")], "")
  }))
  if (all(found == "")) {
    cat("No row shows its level of ", name, ". Export with 'Export viewing order data for randomized surveys'.\n", sep = "")
  }
  found
}
# Those who saw a select-all question and ticked nothing chose none of its options. `seen` is what else shows that they did.
none_ticked <- function(name, seen) {
  answer <- answer_to(name)
  none <- any(answer$given) & !answer$given & (answer$seen | seen)
  answers[[match(name, names(answers))]] <<- modifyList(answer, list(given = answer$given | none, on_scale = answer$on_scale | none))
}
answered <- function(...) Reduce(`|`, lapply(c(...), function(name) answer_to(name)$given), FALSE)
filled <- function(columns, ids = "") first_filled(Map(column, columns, ids)) != ""
field <- function(name) first_filled(list(column(name)))
has_fields <- function(names, values) {
  known <- !sapply(lapply(names, column), is.null)
  Reduce(`&`, Map(function(name, value) spelt(field(name)) == spelt(value), names[known], values[known]), any(known))
}
level_in <- function(name, levels, strict = TRUE) {
  cells <- field(name)
  places <- place_in(cells, levels)
  strange <- cells[is.na(places) & !cells %in% c("", "NA")]
  if (strict && length(strange)) stop(strange[1], " is no level of ", name, ".", call. = FALSE)
  lapply(seq_along(levels), function(place) places %in% place)
}
# Where each person met each of a randomizer's parts: in a column for each, or in one column that lists them.
order_of <- function(randomizer, parts) {
  listed <- strsplit(spelt(field(paste0(randomizer, "_DO"))), "|", fixed = TRUE)
  do.call(cbind, lapply(parts, function(part) {
    place <- suppressWarnings(as.numeric(field(paste0(randomizer, "_DO_", part))))
    ifelse(place %in% c(NA, 0), sapply(listed, match, x = spelt(part)), place)
  }))
}
# Whether the "first", the "last" or "all" of the parts that a person met are among those `wanted`.
shown <- function(randomizer, parts, wanted, which) {
  places <- order_of(randomizer, parts) * if (which == "last") -1 else 1
  places[is.na(places)] <- Inf
  if (which != "all") places[places > apply(places, 1, min)] <- Inf
  rowSums(is.finite(places[, wanted, drop = FALSE])) > 0 & rowSums(is.finite(places[, -wanted, drop = FALSE])) == 0
}

# Checks. Someone who is in none of the `conditions` that a check is for has passed it. No answer is no pass.
passes <- function(right, conditions = list()) {
  checked <- Reduce(`&`, lapply(conditions, function(factor) data[[factor[[1]]]] %in% factor[[2]]), TRUE)
  right %in% 1 | !checked
}
moderators <- list()
keep_only <- function(kept) {
  export$rows <<- export$rows[kept, , drop = FALSE]
  data <<- data[kept, , drop = FALSE]
  cluster <<- seq_len(sum(kept))
  moderators <<- lapply(moderators, function(by) if (length(by)) replace(by, "values", list(by$values[kept])))
  answers <<- lapply(answers, function(answer) {
    for (part in intersect(c("value", "given", "on_scale"), names(answer))) answer[[part]] <- answer[[part]][kept]
    if (!is.null(answer$chosen)) answer$chosen <- answer$chosen[kept, , drop = FALSE]
    answer
  })
}

# Holm's correction of each contrast's p, over the outcomes.
with_holm <- function(results, outcomes) {
  results$p_holm <- NA
  family <- which(results$measure %in% outcomes & !is.na(results$p))
  for (rows in split(family, paste(results$strategy, results$kind, results$contrast)[family])) {
    once <- rows[!duplicated(results$measure[rows])]
    results$p_holm[rows] <- p.adjust(results$p[once], "holm")[match(results$measure[rows], results$measure[once])]
  }
  results
}

# A covariate's columns. Someone who lacks it is kept, with the mean and a mark.
covariate <- function(cells) {
  if (is.character(cells)) return(categories(cells))
  known <- !is.na(cells)
  if (!any(known)) return(list())
  centred <- ifelse(known, cells - mean(cells[known]), 0)
  c(list(centred / max(sqrt(mean(centred[known]^2)), 1e-300)), if (!all(known)) list(as.numeric(!known)))
}
covariate_in <- function(name) {
  if (is.null(column(name))) cat("The export has no column ", name, ", so nothing is adjusted for it.\n", sep = "")
  covariate(numbers_or_texts(name))
}
moderator_in <- function(name) {
  cells <- numbers_or_texts(name)
  if (is.numeric(cells)) return(moderator(name, cells))
  levels <- sort(setdiff(cells, ""), method = "radix")
  moderator(name, match(cells, levels), levels)
}
numbers_or_texts <- function(name) {
  cells <- sub("^NA$", "", field(name))
  numbers <- suppressWarnings(as.numeric(sub(",", ".", sub("^'", "", cells), fixed = TRUE)))
  if (all(is.finite(numbers) | cells == "")) numbers else cells
}
unless_blank <- function(measure) ifelse(measure$w > 0, measure$y, NA)
categories <- function(cells) lapply(unique(tolower(cells))[-1], function(level) as.numeric(tolower(cells) == level))
weights_in <- function(name) if (is.null(column(name))) 1 else amounts(question(name, range = c(0, Inf)), field(name))$value

# A conjoint's table has a row for each person and judged profile. F-2-3 names task 2's third attribute, and F-2-1-3 is
# its level in the first profile.
judged <- function(task, profile, value) list(task = task, profile = profile, value = value)
profiles_of <- function(outcome, attributes, prefix, ...) {
  do.call(rbind, lapply(list(...), function(judgement) {
    cells <- function(...) lapply(seq_along(attributes), function(row) field(paste(prefix, ..., row, sep = "-")))
    rows <- Map(list, name = cells(judgement$task), level = cells(judgement$task, judgement$profile))
    levels <- lapply(attributes, function(attribute) {
      is_own <- function(row) spelt(gsub("_", " ", row$name)) == spelt(gsub("_", " ", attribute[[1]]))
      given <- first_filled(lapply(rows, function(row) ifelse(is_own(row), row$level, "")))
      places <- place_in(given, attribute[[2]])
      strange <- given[is.na(places) & given != ""]
      if (length(strange)) stop(strange[1], " is no level of ", attribute[[1]], ".", call. = FALSE)
      attribute[[2]][places]
    })
    table <- data.frame(strategy, cluster, outcome, value = as.character(judgement$value),
                        setNames(levels, seq_along(levels)), stringsAsFactors = FALSE)
    table[complete.cases(table), ]
  }))
}
