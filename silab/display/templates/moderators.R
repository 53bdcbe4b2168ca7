# A moderator's `values` are numbers, or places among its `levels`. A number is read at its mean and one sd either side.
moderator <- function(name, values, levels = NULL) {
  values <- as.numeric(values)
  known <- values[!is.na(values)]
  if (is.null(levels) && !length(known)) {
    cat("Nobody has a value of ", name, ", so no effect is split by it.\n", sep = "")
    return(NULL)
  }
  if (!is.null(levels)) return(list(name = name, values = values, levels = levels))
  points <- pmin(pmax(mean(known) + sqrt(mean((known - mean(known))^2)) * -1:1, min(known)), max(known))
  texts <- ifelse(abs(points) >= 1000, formatC(points, format = "f", digits = 0, big.mark = ","), sprintf("%.3g", points))
  list(name = name, values = values, points = unique(texts))
}

# Each contrast in each of a moderator's groups or at each of its points, and how it differs between them.
moderated <- function(name, measure, factors, by, range = NULL, ends = NULL, amount = FALSE, covariates = list()) {
  if (is.null(by)) return(invisible())
  shape <- shape_of(measure, range, ends, amount)
  grid <- cells_of(factors)
  rows <- cbind(measure, cluster, long_tail = shape$long_tail, value = by$values, cell = 0)
  for (cell in seq_len(nrow(grid))) rows$cell[in_cell(factors, grid[cell, , drop = FALSE])] <- cell
  rows$x <- columns_of(covariates)
  rows <- rows[rows$w > 0 & rows$cell > 0 & !is.na(rows$value), ]
  is_line <- is.null(by$levels)
  centre <- mean(rows$value)
  spread <- sqrt(mean((rows$value - centre)^2))
  # For each value, the weights of a cell's terms that give its mean there.
  terms_at <- function(values) {
    if (is_line) cbind(1, (values - centre) / ifelse(spread > 0, spread, 1)) else diag(length(by$levels))[values, , drop = FALSE]
  }
  estimate <- function(k, weights) {
    if (!nrow(rows)) return(figures())
    if (!is_line && is.null(rows$x)) {
      groups <- split(rows, list(factor(rows$cell, seq_along(k)), factor(rows$value, seq_along(weights))))
      return(contrast(c(outer(k, weights)), groups, shape$ends))
    }
    terms <- terms_at(rows$value)
    x <- cbind(do.call(cbind, lapply(seq_along(k), function(cell) terms * (rows$cell == cell))), rows$x)
    adjusted(c(outer(weights, k), numeric(ncol(x) - length(k) * length(weights))), x, rows$y, rows$w, rows$cluster)
  }
  each_effect(factors, function(kind, contrasted, k) {
    if (kind == "trend") {
      alone <- Find(function(own) !is.null(trend_of(own)) && startsWith(contrasted, paste0(own[[1]], " (")), factors)
      if (is.null(alone)) return()
      contrasted <- named(list(alone), 0)
    }
    take <- function(kind, words, at) {
      n <- sum(k[rows$cell] != 0 & (is_line | rows$value %in% at))
      report(name, kind, paste0(contrasted, words), n, estimate(k, drop(c(1, -1)[seq_along(at)] %*% terms_at(at))))
    }
    where <- paste0(" where ", by$name, " is ")
    for (point in by$points) take("simple effect", paste0(where, point), as.numeric(gsub(",", "", point)))
    if (is_line) take("interaction", paste0(" x ", by$name, " (per unit)"), c(1, 0))
    for (at in seq_along(by$levels)) take("simple effect", paste0(where, by$levels[at]), at)
    for (at in seq_along(by$levels)[-1]) {
      take("interaction", paste0(" x ", named(list(list(by$name, by$levels)), at, base = TRUE)), c(at, 1))
    }
  })
}
