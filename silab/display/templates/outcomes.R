# A scale's score, from a list of its items. Those at the places `reverse` are turned round within `range`.
score <- function(items, reverse = NULL, range = NULL, least = length(items), times = 1, w = 1) {
  y <- do.call(cbind, lapply(items, as.numeric))
  if (length(reverse)) y[, reverse] <- sum(range) - y[, reverse]
  number(ifelse(rowSums(!is.na(y)) >= least, times * rowMeans(y, na.rm = TRUE), NA), w)
}

# A contrast in weighted least squares, with CR2 errors and Bell and McCaffrey's degrees of freedom.
adjusted <- function(k, x, y, w, cluster) {
  parts <- svd(x * sqrt(w))
  kept <- parts$d > 1e-8 * max(parts$d)
  basis <- parts$u[, kept, drop = FALSE]
  along <- crossprod(parts$v[, kept, drop = FALSE], k)
  if (max(abs(parts$v[, kept, drop = FALSE] %*% along - k)) > 1e-6) return(figures())
  direction <- along / parts$d[kept]
  fit <- crossprod(basis, y * sqrt(w))
  estimate <- sum(direction * fit)
  reach <- numeric(length(y))
  for (rows in split(seq_along(y), cluster)) {
    own <- svd(basis[rows, , drop = FALSE])
    turned <- crossprod(own$v, direction)
    alone <- 1 - own$d^2 < 1e-8
    if (any(abs(turned[alone]) > 1e-6 * sqrt(sum(direction^2)))) return(figures(estimate))
    reach[rows] <- own$u %*% (turned * own$d * (!alone) / sqrt(ifelse(alone, 1, 1 - own$d^2)))
  }
  se <- sqrt(sum(rowsum(reach * (y * sqrt(w) - basis %*% fit), cluster)^2))
  if (se <= 1e-12 * max(1, abs(estimate))) return(figures(estimate, 0))
  own <- rowsum(w * reach^2, cluster)[, 1]
  plain <- rowsum(basis * reach, cluster)
  sums <- cbind(plain, rowsum(basis * reach * w, cluster))
  mixed <- cbind(plain %*% crossprod(basis, basis * w) - sums[, -seq_len(ncol(basis)), drop = FALSE], -plain)
  shared <- rowSums(mixed * sums)
  square <- crossprod(sums, mixed)
  tested(estimate, se, max(1, sum(own + shared)^2 / (sum(own^2) + 2 * sum(own * shared) + sum(square * t(square)))))
}

# Each covariate is a column, or a list of them. NULL if there is none.
columns_of <- function(covariates) {
  columns <- do.call(c, lapply(covariates, function(own) if (is.list(own)) own else list(own)))
  do.call(cbind, lapply(columns, as.numeric))
}

# A declared outcome, for everyone. Its effects are adjusted for the covariates, and its means are not.
outcome <- function(name, measure, factors, range = NULL, ends = NULL, amount = FALSE, covariates) {
  shape <- shape_of(measure, range, ends, amount)
  measure$cluster <- cluster
  measure$long_tail <- shape$long_tail
  measure$x <- columns_of(covariates)
  cells <- means(name, measure, factors, range, shape$ends)
  rows <- do.call(rbind, cells)
  x <- cbind(diag(length(cells))[rep(seq_along(cells), sapply(cells, nrow)), , drop = FALSE], rows$x)
  each_effect(factors, function(kind, contrasted, k) {
    found <- if (!nrow(rows)) figures() else
      adjusted(c(k, numeric(ncol(x) - length(k))), x, rows$y, rows$w, rows$cluster)
    report(name, kind, contrasted, sum(sapply(cells[k != 0], nrow)), found)
  })
}
