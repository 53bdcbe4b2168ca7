# What the study's lines call. Nothing here is particular to the study.

# Every cell is read as text, so that a label such as NA or 01 stays what it is.
read_export <- function(name, path = file.path(folder, name), sep = ",") {
  table <- read.csv(path, header = FALSE, sep = sep, colClasses = "character", na.strings = character(),
                    encoding = "UTF-8", skipNul = TRUE)
  setNames(table[-1, , drop = FALSE], sub("^\ufeff", "", unlist(table[1, ])))
}

# A measure is a value `y` and a weight `w` for each row. A weight of 0 leaves the row out.
number <- function(cells, w = 1) {
  y <- as.numeric(cells)
  data.frame(y = ifelse(is.na(y), 0, y), w = ifelse(is.na(y), 0, as.numeric(w)))
}
share <- function(cells, label, off_scale = NULL, w = 1) {
  data.frame(y = as.numeric(cells == label), w = as.numeric(w) * !(cells %in% c("", off_scale)))
}
# One measure from a question's copies in different arms, of which each row has one at most.
copies <- function(measures) {
  total <- function(part) Reduce(`+`, lapply(measures, part))
  data.frame(y = total(function(copy) copy$y * (copy$w > 0)), w = total(function(copy) copy$w))
}
# The level of a factor that is made of questions: that of the one measure which a row has.
level_answered <- function(measures, levels) {
  Reduce(function(found, at) ifelse(measures[[at]]$w > 0, levels[at], found), seq_along(levels), rep("", nrow(data)))
}

results <- NULL
report <- function(measure, kind, contrast, n, found) {
  if (endsWith(kind, "mean")) found["p"] <- NA
  results <<- rbind(results, data.frame(strategy, measure, kind, contrast, n, t(found), stringsAsFactors = FALSE))
}
show_and_save <- function(name) {
  before <- options(width = 250)
  ps <- intersect(c("p", "p_holm"), names(results))
  shown <- function(p) ifelse(is.na(p), "", ifelse(p < 1e-4, "<.0001", sprintf("%.4f", p)))
  print(replace(results, ps, lapply(results[ps], shown)), digits = 3, row.names = FALSE, right = FALSE, max = 1e6)
  options(before)
  quoted <- lapply(results, function(x) if (is.character(x)) paste0('"', gsub('"', '""', x, fixed = TRUE), '"') else x)
  lines <- c(paste(names(results), collapse = ","), do.call(paste, c(quoted, sep = ",")))
  writeLines(lines, file.path(folder, name), useBytes = TRUE)
}
figures <- function(estimate = NA, se = NA, low = NA, high = NA, p = NA) {
  c(estimate = estimate, se = se, low = low, high = high, p = p)
}
# Student's interval and test. `errors` are the standard errors that hold below and above the estimate.
tested <- function(estimate, se, df, errors = c(se, se)) {
  arms <- qt(0.975, df) * errors
  p <- 2 * pt(-abs(estimate) / max(errors[1 + (estimate <= 0)], 1e-12 * max(1, abs(estimate))), df)
  figures(estimate, se, estimate - arms[1], estimate + arms[2], p)
}
clipped <- function(found, k, range) {
  if (is.null(range)) return(found)
  limits <- rowSums(apply(outer(range, k), 2, sort))
  replace(found, c("low", "high"), pmin(pmax(found[c("low", "high")], limits[1]), limits[2]))
}
satterthwaite <- function(v, df) if (max(v) > 1e-24) sum(v)^2 / sum(v^2 / df) else Inf

# How far the 95% interval of a lognormal mean reaches above it, as a share of it (Zou, Huo and Taleban 2009). It is 0
# where some values are negative, or such a tail would have shown in so many.
lognormal_margin <- function(y) {
  logs <- log(y[y > 0])
  n <- length(logs)
  if (n < 8 || min(y) < 0) return(0)
  above <- pmax(logs - median(logs), 0)
  variance <- 2 * sum(above^2) / (n - 1)
  if (variance == 0 || pnorm(max(above) / sqrt(variance))^n < 0.05) return(0)
  highest <- (n - 1) * variance / qchisq(0.025, n - 1)
  expm1(min(20, sqrt(qnorm(0.975)^2 * variance / n + ((highest - variance) / 2)^2)))
}

# The sum of k x each cell's mean. Its HC2 errors are clustered by persona. Its t interval is widened for skew, for
# an amount's long tail, and for an answer at one of the `ends` that nobody happened to give.
contrast <- function(k, cells, ends = NULL) {
  cells <- lapply(cells[k != 0], function(cell) cell[cell$w > 0, ])
  k <- k[k != 0]
  if (any(sapply(cells, nrow) == 0)) return(figures())
  parts <- Map(function(k, cell) {
    w <- cell$w / sum(cell$w)
    mean <- sum(w * cell$y)
    shares <- rowsum(w, cell$cluster)[, 1]
    n <- 1 / sum(shares^2)
    errors <- k * rowsum(w * (cell$y - mean), cell$cluster)[, 1] / sqrt(pmax(1 - 2 * shares + 1 / n, 1e-12))
    tail <- if (isTRUE(cell$long_tail[1])) lognormal_margin(rowsum(w * cell$y, cell$cluster)[, 1] / shares) else 0
    reach <- if (is.null(ends)) c(0, 0) else k * (ends - mean) / n
    list(term = k * mean, errors = errors, own = sum(errors^2), equal = k^2 / n, df = max(1, n - 1),
         reach = range(reach, k * mean * tail / qnorm(0.975)))
  }, k, cells)
  each <- function(name) unlist(unname(lapply(parts, `[[`, name)))
  estimate <- sum(each("term"))
  if (any(sapply(parts, function(part) length(part$errors)) < 2)) return(figures(estimate))
  errors <- rowsum(each("errors"), unlist(lapply(cells, function(cell) sort(unique(cell$cluster)))))[, 1]
  errors <- errors * (abs(errors) > 1e-12 * max(1, abs(estimate)))
  variance <- sum(errors^2)
  equal_df <- satterthwaite(each("equal"), each("df"))
  arms <- sapply(1:2, function(side) {
    floors <- sapply(parts, function(part) part$reach[side]^2)
    skew <- if (variance > 0) c(-1, 1)[side] * sum(errors^3) / variance^1.5 + 3 / (equal_df + 1) else 0
    shift <- qnorm(0.975) * max(0, skew) * sqrt(variance) / 2
    sqrt(max((shift + sqrt(shift^2 + variance))^2 + sum(pmax(0, floors - each("own"))), floors))
  })
  if (max(arms) <= 1e-12 * max(1, abs(estimate))) return(figures(estimate, 0))
  tested(estimate, sqrt(variance), min(equal_df, satterthwaite(each("own"), each("df")), length(errors) - 1), arms)
}

# One mean. A share with one answer for each persona has Wilson's interval, with Poisson's end near none or all.
mean_of <- function(cell, ends = NULL) {
  found <- contrast(1, list(cell), ends)
  cell <- cell[cell$w > 0, ]
  if (!identical(ends, c(0, 1)) || !all(cell$y %in% 0:1) || anyDuplicated(cell$cluster) || is.na(found["low"])) {
    return(found)
  }
  p <- found[["estimate"]]
  n <- min(sum(cell$w)^2 / sum(cell$w^2), if (found[["se"]] > 0) 1 + p * (1 - p) / found[["se"]]^2)
  z <- qnorm(0.975)
  lower <- function(p) {
    poisson <- if (round(n * p) %in% 1:3) c(0.0513, 0.3554, 0.8177)[round(n * p)] / n
    max(0, min(p, poisson, (n * p + z^2 / 2 - z * sqrt(max(0, n * p * (1 - p)) + z^2 / 4)) / (n + z^2)))
  }
  figures(p, found[["se"]], lower(p), 1 - lower(1 - p))
}

# A factor is list(name, levels), and then each row's level if its name is not their column's.
# A row of the grid is a cell, as the number of each factor's level.
grid_of <- function(sets) if (length(sets)) rev(expand.grid(rev(sets))) else data.frame(row.names = 1)
cells_of <- function(factors) grid_of(lapply(factors, function(factor) seq_along(factor[[2]])))
named <- function(factors, at, between = ", ", base = FALSE) {
  paste(unlist(Map(function(factor, at) {
    if (at == 0) return(paste0(factor[[1]], " (trend)"))
    paste0(factor[[1]], " (", factor[[2]][at], if (base) paste0(" - ", factor[[2]][1]), ")")
  }, factors, at)), collapse = between)
}
in_cell <- function(factors, at) {
  given <- function(factor) if (length(factor) > 2) factor[[3]] else data[[factor[[1]]]]
  Reduce(`&`, Map(function(factor, at) given(factor) == factor[[2]][at], factors, at), rep(TRUE, nrow(data)))
}

# Calls `take(kind, name, k)` for each main effect and interaction, with a coefficient for each cell. A level is set
# against its factor's first, and averaged equally over the other factors.
# A `further` one, a trend or a pair of treatments, is list(factor, the two levels that name it, each level's weight, kind).
# A trend that takes the place of its factor's pairs also lists the `levels` that keep theirs. Its own place is 0.
further <- list()
trend_of <- function(factor) Find(function(own) own[[1]] == factor[[1]] && !is.null(own$levels), further)
places_compared <- function(factor, order) {
  if (is.null(trend <- trend_of(factor))) return(seq_along(factor[[2]])[-1])
  c(if (order > 1) 0, match(unlist(trend$levels), factor[[2]]))
}
each_effect <- function(factors, take) {
  grid <- cells_of(factors)
  for (order in seq_len(min(3, length(factors)))) for (set in combn(length(factors), order, simplify = FALSE)) {
    chosen <- grid_of(lapply(factors[set], places_compared, order))
    for (row in seq_len(nrow(chosen))) {
      k <- Reduce(`*`, Map(function(j, at) {
        if (at == 0) trend_of(factors[[j]])[[3]][grid[[j]]] else (grid[[j]] == at) - (grid[[j]] == 1)
      }, set, chosen[row, ]))
      others <- prod(lengths(lapply(factors[-set], `[[`, 2)))
      take(if (order == 1) "main effect" else "interaction", named(factors[set], chosen[row, ], " x ", TRUE), k / others)
    }
  }
  for (own in further) {
    j <- match(own[[1]], sapply(factors, `[[`, 1))
    k <- own[[3]][grid[[j]]] * length(own[[3]]) / nrow(grid)
    take(own[[4]], paste0(own[[1]], " (", own[[2]][1], " - ", own[[2]][2], ")"), k)
  }
}

# Reports a measure's mean in each cell, and returns the cells.
means <- function(name, measure, factors, range, ends) {
  grid <- cells_of(factors)
  lapply(seq_len(nrow(grid)), function(row) {
    cell <- measure[measure$w > 0 & in_cell(factors, grid[row, ]), ]
    report(name, "mean", named(factors, grid[row, ]), nrow(cell), clipped(mean_of(cell, ends), 1, range))
    cell
  })
}

# What intervals must allow for. An `amount` may have a long tail, and its range may be far wider than any answer, so
# its ends count only where most answers are the same.
shape_of <- function(measure, range, ends, amount) {
  y <- measure$y[measure$w > 0]
  if (!amount || !length(y)) return(list(ends = ends, long_tail = FALSE))
  narrow <- is.null(range) || sqrt(mean((y - mean(y))^2)) < 0.1 * (range[2] - range[1])
  list(ends = if (2 * max(tabulate(match(y, y))) > length(y)) ends, long_tail = narrow)
}

between <- function(name, measure, factors, range = NULL, ends = NULL, amount = FALSE, effects = TRUE) {
  shape <- shape_of(measure, range, ends, amount)
  measure$cluster <- cluster
  measure$long_tail <- shape$long_tail
  cells <- means(name, measure, factors, range, shape$ends)
  if (effects) each_effect(factors, function(kind, contrasted, k) {
    report(name, kind, contrasted, sum(sapply(cells[k != 0], nrow)), clipped(contrast(k, cells, shape$ends), k, range))
  })
}
{% for name in helpers %}

{% include name ~ ".R" %}

{% endfor %}
