# The recursive Bayes rule (2.3) in base R, for normal laws with one sd and for finite alphabets.
#   proofs-check validate --run 'Rscript recursion.R'

numbers <- function(text) as.numeric(strsplit(text, ",")[[1]])

# P(low < X < high), from the nearer tail, since 1 - pnorm(x) loses a small one.
normal_mass <- function(low, high, mean, sd) {
  ifelse(low > mean,
         pnorm(low, mean, sd, lower.tail = FALSE) - pnorm(high, mean, sd, lower.tail = FALSE),
         pnorm(high, mean, sd) - pnorm(low, mean, sd))
}

# A move gives, at [k, i], the chance under k that i has the greatest weight[i] * density.
normal_move <- function(means, sd) function(weights, previous) {
  sapply(seq_along(means), function(i) {
    if (weights[i] == 0) return(0 * means)
    crossings <- (means + means[i]) / 2 + sd^2 * (log(weights) - log(weights[i])) / (means[i] - means)
    low <- max(-Inf, crossings[means < means[i]])
    high <- min(Inf, crossings[means > means[i]])
    if (low < high) normal_mass(low, high, means, sd) else 0 * means
  })
}

finite_move <- function(masses) function(weights, previous) {
  decisions <- apply(weights * masses, 2, function(scores) {
    best <- which(scores >= max(scores) * (1 - 1e-12))  # rounding must not break a tie
    if (previous %in% best) previous else best[1]
  })
  masses %*% outer(decisions, seq_along(weights), "==")
}

move_for <- function(hypotheses) {
  family <- unique(sub("[(].*", "", hypotheses))
  parameters <- lapply(gsub(".*[(]|[)]", "", hypotheses), numbers)
  if (length(family) > 1 || length(unique(lengths(parameters))) > 1) return(NULL)
  p <- do.call(rbind, parameters)
  switch(family,
         normal = if (all(p[, 2] == p[1, 2])) normal_move(p[, 1], p[1, 2]),
         bernoulli = finite_move(cbind(1 - p, p)),
         categorical = finite_move(p))
}

recursion <- function(move, priors, n) {
  y <- move(priors, 1)
  for (step in seq_len(n - 1)) {
    y <- Reduce(`+`, lapply(seq_along(priors), function(j) y[, j] * move(priors * y[, j], j)))
  }
  y
}

for (request in strsplit(readLines("stdin"), " ")) {
  fields <- setNames(sub(".*=", "", request), sub("=.*", "", request))
  move <- if (request[2] == "recursion") move_for(strsplit(fields["hypotheses"], ";")[[1]])
  if (is.null(move)) {
    cat(request[1], "skip\n")
    next
  }
  priors <- numbers(fields["priors"])
  y <- recursion(move, priors, as.numeric(fields["n"]))
  risk <- sum((priors * y)[row(y) != col(y)])  # not 1 - rho, which loses a small risk
  cat(request[1], sprintf("risk=%.17g", risk), sprintf("y%d_%d=%.17g", row(y), col(y), y), "\n")
}
