# A contrast whose errors allow for a sample of stimuli as well as of people (Cameron, Gelbach and Miller 2011).
two_way <- function(k, cells) {
  cells <- cells[k != 0]
  k <- k[k != 0]
  by <- function(column) contrast(k, lapply(cells, function(cell) replace(cell, "cluster", cell[column])))
  degrees <- function(column) {
    counts <- sapply(cells, function(cell) length(unique(cell[[column]])))
    min(satterthwaite(k^2 / counts, counts - 1), length(unique(unlist(lapply(cells, `[[`, column)))) - 1)
  }
  estimate <- by("cluster")[["estimate"]]
  v <- sapply(c("cluster", "stimulus", "row"), function(column) by(column)[["se"]]^2)
  if (anyNA(v)) return(figures(estimate))
  se <- sqrt(max(v[1] + v[2] - v[3], v[1], v[2]))
  if (se == 0) return(figures(estimate, 0))
  tested(estimate, se, min(degrees("cluster"), degrees("stimulus")))
}

# A measure over many stimuli. Each of `parts` is list(measure, stimulus, at), where `at` has the number of its level
# of each factor that is made of questions, and 0 for the others. A person counts once in a cell.
over_stimuli <- function(name, parts, factors, range = NULL) {
  grid <- cells_of(factors)
  cells <- lapply(seq_len(nrow(grid)), function(row) {
    at <- unlist(grid[row, ])
    cell <- do.call(rbind, lapply(seq_along(parts), function(number) {
      part <- parts[[number]]
      dealt <- part[[3]] == 0
      kept <- part[[1]]$w > 0 & all(dealt | part[[3]] == at) & in_cell(factors[dealt], at[dealt])
      person <- seq_along(cluster)
      cbind(part[[1]], cluster, person, stimulus = part[[2]], row = person + number * length(person))[kept, ]
    }))
    cell$w <- cell$w / ave(cell$w, cell$person, FUN = length)
    sums <- rowsum(cbind(cell$w * cell$y, cell$w), cell$person)
    people <- data.frame(y = sums[, 1] / sums[, 2], w = sums[, 2], cluster = cluster[sort(unique(cell$person))])
    report(name, "mean", named(factors, at), nrow(people), clipped(mean_of(people), 1, range))
    cell
  })
  each_effect(factors, function(kind, contrasted, k) {
    n <- length(unique(unlist(lapply(cells[k != 0], `[[`, "person"))))
    report(name, kind, contrasted, n, clipped(two_way(k, cells), k, range))
  })
}
