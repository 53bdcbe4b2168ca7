# The mean of each subject's own contrast, summed over groups. Its t interval is longer only on the side of a marked
# tail, which allows for one subject whose answers differ by `step`.
paired <- function(groups, step) {
  groups <- lapply(groups, function(group) group[group$w > 0, ])
  found <- contrast(rep(1, length(groups)), groups)
  se <- found[["se"]]
  if (is.na(se) || (se == 0 && step == 0)) return(figures(found[["estimate"]], se))
  sizes <- sapply(groups, function(group) length(unique(group$cluster)))
  parts <- lapply(groups, function(group) group$w * (group$y - weighted.mean(group$y, group$w)) / sum(group$w))
  errors <- rowsum(unlist(parts), unlist(lapply(groups, `[[`, "cluster")))[, 1]
  errors <- errors * se / max(sqrt(sum(errors^2)), 1e-300)
  df <- min(satterthwaite(if (se > 0) sapply(parts, crossprod) else 1 / sizes, sizes - 1), length(errors) - 1)
  reach <- step / min(sizes)
  slope <- (c(-1, 1) * sum(errors^3) + reach^3 / 2) / (se^2 + reach^2 / 2)
  marked <- slope > max(0.75 / sqrt(df + 1), 0.15) * se & (reach > 0 | df + 1 >= 8)
  t <- qt(0.975, df)
  shift <- t * slope * marked / 2
  arms <- t * (shift + sqrt(shift^2 + se^2))
  estimate <- found[["estimate"]]
  at_zero <- se^2 + (slope * marked)[1 + (estimate <= 0)] * abs(estimate)  # the variance, if the true effect were 0
  p <- if (estimate == 0) 1 else 2 * pt(-abs(estimate) / sqrt(at_zero), df)
  figures(estimate, se, estimate - arms[1], estimate + arms[2], p)
}

# A question that each subject answers in every cell of `within`. `measures` has one for each of those cells.
repeated <- function(name, measures, between, within, range = NULL, ends = NULL, amount = FALSE, step = 0) {
  shape <- shape_of(do.call(rbind, measures), range, ends, amount)
  grid <- cells_of(between)
  factors <- c(between, within)
  members <- lapply(seq_len(nrow(grid)), function(row) in_cell(between, grid[row, ]))
  every <- cells_of(factors)
  for (row in seq_len(nrow(every))) {
    cell <- cbind(measures[[(row - 1) %% length(measures) + 1]], cluster, long_tail = shape$long_tail)
    cell <- cell[cell$w > 0 & members[[(row - 1) %/% length(measures) + 1]], ]
    report(name, "mean", named(factors, every[row, ]), nrow(cell), clipped(mean_of(cell, shape$ends), 1, range))
  }
  y <- do.call(cbind, lapply(measures, `[[`, "y"))
  w <- do.call(cbind, lapply(measures, `[[`, "w"))
  each_effect(factors, function(kind, contrasted, k) {
    own <- matrix(k, ncol = length(measures), byrow = TRUE)
    groups <- lapply(which(rowSums(own != 0) > 0), function(at) {
      counted <- apply(w[, own[at, ] != 0, drop = FALSE], 1, prod)
      data.frame(y = drop(y %*% own[at, ]), w = counted, cluster)[counted > 0 & members[[at]], ]
    })
    report(name, kind, contrasted, sum(sapply(groups, nrow)), clipped(paired(groups, step * max(abs(k))), k, range))
  })
}
