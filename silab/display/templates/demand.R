# The share who buy at each price, averaged equally over the other factors, and that share times the price.
# `measures` has one for each cell of `within`. `price` is list(name, levels), and `amounts` are those of its levels.
demand <- function(name, measures, between, within, price, amounts) {
  grid <- cells_of(between)
  factors <- c(between, within)
  cells <- do.call(c, lapply(seq_len(nrow(grid)), function(row) {
    lapply(measures, function(measure) cbind(measure, cluster)[measure$w > 0 & in_cell(between, grid[row, ]), ])
  }))
  j <- match(price[[1]], sapply(factors, `[[`, 1))
  levels <- factors[[j]][[2]][cells_of(factors)[[j]]]
  for (at in seq_along(amounts)) {
    own <- cells[levels == price[[2]][at]]
    k <- rep(1 / length(own), length(own))
    share <- clipped(if (length(own) == 1) mean_of(own[[1]], c(0, 1)) else contrast(k, own, c(0, 1)), 1, c(0, 1))
    share["p"] <- NA
    n <- length(unique(unlist(lapply(own, `[[`, "cluster"))))
    report(name, "demand", named(list(price), at), n, share)
    report(name, "revenue", named(list(price), at), n, share * amounts[at])
  }
}
