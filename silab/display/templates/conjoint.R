# Least squares with a column for every category of each term, and errors clustered as in Stata (CR1). It returns a
# function of one term's number and a weight for each of its categories, which gives that sum of coefficients.
fit_categories <- function(y, terms, sizes, cluster) {
  x <- do.call(cbind, Map(function(codes, size) outer(codes, seq_len(size), `==`) + 0, terms, sizes))
  parts <- eigen(crossprod(x), symmetric = TRUE)
  kept <- parts$values > 1e-11 * max(1, parts$values)
  axes <- parts$vectors[, kept, drop = FALSE]
  inverse <- axes %*% (t(axes) / parts$values[kept])
  beta <- inverse %*% crossprod(x, y)
  groups <- length(unique(cluster))
  widening <- if (length(y) > sum(kept)) groups / max(1, groups - 1) * (length(y) - 1) / (length(y) - sum(kept)) else 0
  scores <- rowsum(x * drop(y - x %*% beta), cluster) * sqrt(widening)
  function(term, weights) {
    k <- unlist(replace(lapply(sizes, numeric), term, list(weights)))
    if (all(k == 0) || max(abs(axes %*% crossprod(axes, k) - k)) > 1e-6) return(figures())
    estimate <- sum(k * beta)
    se <- sqrt(sum((scores %*% (inverse %*% k))^2))
    sides <- sign(weights)[terms[[term]]]
    held <- min(sapply(setdiff(sign(weights), 0), function(side) length(unique(cluster[sides == side]))))
    if (held < 10 || se <= 1e-9 * max(1, abs(estimate))) return(figures(estimate))
    tested(estimate, se, held - 1)
  }
}

# Each level's AMCE and marginal mean, from a row for each profile. An attribute is list(name, levels), and so is each
# part of a forbidden combination. Attributes that restrict each other interact where their combinations are thick
# enough. Otherwise a restricted level's AMCE comes from the profiles that could have had either level.
amces <- function(name, profiles, attributes, forbidden = list(), range = NULL) {
  profiles <- profiles[profiles[[1]] == strategy & profiles[[3]] == name & profiles[[4]] != "", ]
  if (!nrow(profiles)) return(invisible())
  cluster <- as.integer(factor(profiles[[2]]))
  y <- as.numeric(profiles[[4]])
  titles <- sapply(attributes, `[[`, 1)
  sizes <- lengths(lapply(attributes, `[[`, 2))
  codes <- lapply(seq_along(attributes), function(j) match(profiles[[4 + j]], attributes[[j]][[2]]))
  named_in <- function(rule) match(sapply(rule, `[[`, 1), titles)
  allowed <- function(codes, rules) {
    broken <- lapply(rules, function(rule) {
      Reduce(`&`, Map(function(part, j) attributes[[j]][[2]][codes[[j]]] %in% part[[2]], rule, named_in(rule)))
    })
    !Reduce(`|`, broken, FALSE)
  }
  either <- function(codes, j, level, rules) {
    with_level <- function(level) allowed(replace(codes, j, level), rules)
    codes[[j]] %in% c(1, level) & with_level(1) & with_level(level)
  }
  linked <- seq_along(attributes)
  for (rule in forbidden) linked[linked %in% linked[named_in(rule)]] <- min(linked[named_in(rule)])
  term_of <- seq_along(attributes)
  terms <- codes
  grids <- list()
  for (set in Filter(function(set) length(set) > 1 && prod(sizes[set]) <= 500, split(term_of, linked))) {
    grid <- replace(as.list(rep(1, length(sizes))), set, grid_of(lapply(sizes[set], seq_len)))
    combined <- match(do.call(paste, codes[set]), do.call(paste, grid[set]))
    possible <- allowed(grid, Filter(function(rule) all(named_in(rule) %in% set), forbidden))
    if (any(tabulate(combined, prod(sizes[set]))[possible] < 20)) next
    term_of[set] <- set[1]
    terms[[set[1]]] <- combined
    grids[[as.character(set[1])]] <- list(codes = grid, possible = possible)
  }
  used <- unique(term_of)
  whole <- fit_categories(y, terms[used], sapply(used, function(term) prod(sizes[term_of == term])), cluster)
  for (j in seq_along(attributes)) {
    own <- Filter(function(rule) j %in% named_in(rule), forbidden)
    grid <- grids[[as.character(term_of[j])]]
    alone <- fit_categories(y, codes[j], sizes[j], cluster)
    for (level in seq_len(sizes[j])) {
      this <- (seq_len(sizes[j]) == level) + 0
      report(name, "marginal mean", named(attributes[j], level), sum(codes[[j]] == level), clipped(alone(1, this), 1, range))
      if (level == 1) next
      rows <- either(codes, j, level, own)
      k <- this - (seq_len(sizes[j]) == 1)
      found <- if (!is.null(grid)) {
        chosen <- either(grid$codes, j, level, own) & grid$possible
        whole(match(term_of[j], used), ifelse(grid$codes[[j]] == level, 2, -2) * chosen / max(1, sum(chosen)))
      } else if (!length(own)) {
        whole(match(j, used), k)
      } else if (sum(rows) >= 5 * sum(sizes)) {
        fit_categories(y[rows], lapply(codes, `[`, rows), sizes, cluster[rows])(j, k)
      } else if (any(rows)) {
        fit_categories(y[rows], list(codes[[j]][rows]), sizes[j], cluster[rows])(1, k)
      } else figures()
      report(name, "amce", named(attributes[j], level, base = TRUE), sum(rows), found)
    }
  }
}
