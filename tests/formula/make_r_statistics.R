# Writes r_statistics.json: random networks, and R ergm's statistics and labels on them.
# Run from this folder, under a UTF-8 locale: Rscript make_r_statistics.R
suppressMessages(library(ergm))
icuSetCollate(locale = "en_US")
set.seed(2015)

make <- function(n, directed, density, hubs = 0) {
  ties <- matrix(rbinom(n * n, 1, density), n)
  ties[seq_len(hubs), ] <- ties[, seq_len(hubs)] <- 1
  ties[n, ] <- ties[, n] <- diag(ties) <- 0
  w <- matrix(round(rnorm(n * n), 2), n)
  if (!directed) {
    ties[lower.tri(ties)] <- t(ties)[lower.tri(ties)]
    w[lower.tri(w)] <- t(w)[lower.tri(w)]
  }
  net <- network(ties, directed = directed)
  net %v% "group" <- sample(rep_len(c("b", "A", "c", "b", "B", "a", "b"), n))
  net %v% "grade" <- sample(rep_len(c(7, 8, 10, 8, 7, 8), n))
  net %v% "income" <- round(rlnorm(n, 10))
  net %v% "score" <- sample(rep_len(c(0.5, 1, 2.25, -3, 1e5), n))
  net %v% "smokes" <- sample(rep_len(c(TRUE, FALSE), n))
  if (n < 30) net %n% "w" <- w
  net
}

types <- c("OTP", "ITP", "RTP", "OSP", "ISP")
structural <- c(
  "edges", "triangle", "triangles", "twopath", "isolates", "transitiveties", "cyclicalties",
  "esp(0:3)", "dsp(c(0, 2, 1))", "desp(1)", "ddsp(d = 1)", "esp(1, 'ITP')",
  sprintf("%s(%s, fixed = TRUE, cutoff = 100)",
          rep(c("gwesp", "gwdsp"), each = 5), c("0", "0.5", "1/3", "3", "1e-5")),
  "dgwesp(0.25, TRUE)", "dgwdsp(fixed = T, decay = 1)"
)
attributes <- c(
  "nodematch('group')", "nodematch('group', diff = TRUE)", "nodematch('grade', TRUE, levels = -1)",
  "nodematch('grade', levels = 2:3)", "nodematch('group', diff = TRUE, levels = c('c', 'b'))",
  "nodematch('grade', diff = TRUE, keep = 2)", "nodematch(c('group', 'grade'))",
  "nodematch(~smokes, diff = TRUE)", "nodematch('grade', diff = TRUE, levels = I(c(10, 8)))",
  "nodemix('grade')", "nodemix('group', levels2 = TRUE)", "nodemix('grade', levels = -1)",
  "nodemix('grade', levels = c(3, 1), levels2 = NULL)", "nodemix('group', levels2 = -c(1, 3))",
  "nodemix('grade', levels2 = c(4, 2))", "nodemix('grade', base = 2)",
  "nodefactor('group')", "nodefactor('score', levels = TRUE)", "nodefactor('smokes')",
  "nodefactor('group', levels = -(1:2))", "nodefactor('grade', levels = c(3, 1))",
  "nodefactor('grade', levels = '10')", "nodefactor('group', levels = c(TRUE, FALSE))",
  "nodefactor('group', levels = -LARGEST)", "nodefactor('grade', levels = SMALLEST)",
  "nodefactor('grade', 2)", "nodefactor('grade', base = 0)", "nodefactor(c('group', 'grade'))",
  "nodecov('income')", "nodemain('smokes')", "nodecov(c('grade', 'score'))",
  "absdiff('income')", "absdiff('grade', pow = 2)", "absdiff('score', 0.5)",
  "edgecov('w')", "offset(edges) + offset(nodematch('grade', diff = TRUE))",
  "triangle('smokes')", "triangle('grade', TRUE)", "triangle('grade', levels = -1)",
  "triangles('grade', diff = TRUE, levels = 2:1)", "triangle(diff = TRUE)",
  "transitiveties('smokes')", "cyclicalties(attr = 'grade')",
  "nodemix('smokes', levels2 = matrix(c('A', '', NA, 'A'), 2, 2, byrow = TRUE))",
  "nodemix('grade', levels2 = matrix(c('b', NA, NA, 'A', 'b', NA, '', 'A', ''), 3))",
  "nodemix('grade', levels2 = matrix(c(1, 3, 2, 2), ncol = 2))",
  "nodemix('grade', NULL, NULL, NULL, 2:3, matrix(c(TRUE, FALSE, TRUE, FALSE), 2))"
)
only <- list(
  undirected = list(
    structural = c("kstar(1:4)", "degree(0:5)", "concurrent",
                   sprintf("gwdegree(%s, fixed = TRUE, cutoff = 100)", c(0, 0.7))),
    attributes = c(
      "sociality", "sociality(nodes = c(3, 1))", "sociality(nodes = TRUE)", "sociality('smokes')",
      "sociality('grade', nodes = 4:2)", "kstar(1:3, 'smokes')", "kstar(2, c('smokes', 'grade'))",
      "degree(0:5, 'smokes')", "degree(4:3, by = 'grade', levels = c(3, 1))",
      "degree(0:3, 'grade', TRUE)", "degree(3, homophily = TRUE)", "concurrent('group')",
      "concurrent(by = 'grade', levels = -1)", "gwdegree(0.7, TRUE, 'grade')",
      "gwdegree(1/3, fixed = TRUE, attr = 'group', levels = 3:2)", "gwdegree(0, TRUE, 'smokes')"
    ),
    some_levels = c("kstar(1:2, 'grade'", "degree(0:2, 'grade', TRUE", "transitiveties('grade'")
  ),
  directed = list(
    structural = c(
      "mutual", "asymmetric", "ttriple", "ctriple", "ttriad", "ctriad", "istar(1:3)", "ostar(2:3)",
      "idegree(0:4)", "odegree(0:4)",
      sprintf("%s(%s, fixed = TRUE, cutoff = 100)", rep(c("gwidegree", "gwodegree"), each = 2),
              c(0, 0.7)),
      sprintf("%s(0:2, type = '%s')", rep(c("esp", "dsp"), each = 5), types),
      sprintf("%s(0.5, fixed = TRUE, cutoff = 100, type = '%s')",
              rep(c("gwesp", "gwdsp"), each = 5), types)
    ),
    attributes = c(
      "sender", "receiver", "sender(nodes = 2:3)", "receiver(base = 2)", "nodeifactor('group')",
      "nodeofactor('grade', levels = TRUE)", "nodeicov('income')", "nodeocov('score')",
      "mutual('smokes')", "mutual(same = 'grade', diff = TRUE)", "mutual('grade', levels = -2)",
      "mutual(by = 'group')", "mutual(by = 'grade', levels = c(3, 1))", "mutual('smokes', 'grade')",
      "mutual(by = 'grade', keep = 2)", "asymmetric('smokes')", "asymmetric('grade', TRUE, 2:3)",
      "asymmetric('grade', levels = -1)", "istar(1:2, 'smokes')", "ostar(2:3, attr = 'smokes')",
      "idegree(3:5, 'smokes')", "odegree(3:4, 'grade', levels = -1)", "idegree(0:2, 'grade', TRUE)",
      "odegree(0:3, 'smokes', homophily = TRUE)", "gwidegree(0.7, TRUE, 'grade')",
      "gwodegree(2, TRUE, attr = 'group', levels = -1)", "ttriple('smokes')", "ctriad('smokes')",
      "ttriple('grade', diff = TRUE)", "ctriple('smokes', TRUE)"
    ),
    some_levels = c(
      "istar(2, 'grade'", "ostar(2, 'grade'", "idegree(0:2, 'grade', TRUE", "ttriple('grade'",
      "ctriple('grade'", "transitiveties('grade'", "cyclicalties('grade'"
    )
  )
)

vector <- function(x) {
  items <- if (is.character(x)) dQuote(x, FALSE) else if (is.logical(x)) tolower(x) else x
  paste0("[", paste(items, collapse = ", "), "]")
}
object <- function(x, gap = ", ") {
  paste0("{", paste0(dQuote(names(x), FALSE), ": ", x, collapse = gap), "}")
}
# With its cache, ergm 4.12.0 miscounts edgewise RTP partners (statnet/ergm pull request 656).
on <- function(net, terms) {
  formula <- as.formula(paste("net ~", terms))
  # In one process R crashes before the last of these terms, so each runs in a fork.
  options <- list(cache.sp = FALSE)
  job <- parallel::mcparallel(suppressMessages(summary(formula, term.options = options)))
  values <- parallel::mccollect(job)[[1]]
  if (is.numeric(values)) values else stop(terms, ": ", values)
}
# These terms of ergm 4.12.0 count the levels that `levels` leaves out, as one more level. Their
# help pages say otherwise, so they are computed on the network without those nodes.
without_grade_7 <- function(net, openings) {
  rest <- get.inducedSubgraph(net, which(net %v% "grade" != 7))
  values <- sapply(openings, function(opening) object(on(rest, paste0(opening, ")"))))
  setNames(values, paste0(openings, ", levels = -1)"))
}
describe <- function(net) {
  own <- only[[if (is.directed(net)) "directed" else "undirected"]]
  small <- !is.null(net %n% "w")
  terms <- c(structural, own$structural, if (small) c(attributes, own$attributes))
  columns <- c("group", "grade", if (small) c("income", "score"), "smokes")
  object(c(
    directed = tolower(is.directed(net)),
    n_nodes = network.size(net),
    tails_then_heads = vector(as.edgelist(net) - 1),
    nodes = object(sapply(columns, function(name) vector(net %v% name))),
    if (small) c(w = vector(t(net %n% "w"))),
    triad_census = vector(on(net, sprintf("triadcensus(0:%d)", if (is.directed(net)) 15 else 3))),
    statistics = object(c(sapply(terms, function(term) object(on(net, term))),
                          if (small) without_grade_7(net, own$some_levels)), ",\n")
  ), ",\n")
}

# The large networks need several words a row, and their hubs share over 30 partners.
networks <- list(
  small_undirected = make(14, FALSE, 0.35), small_directed = make(14, TRUE, 0.35),
  large_undirected = make(70, FALSE, 0.06, hubs = 2), large_directed = make(70, TRUE, 0.06, hubs = 2)
)
writeLines(object(c(
  ergm_version = dQuote(packageVersion("ergm"), FALSE),
  networks = object(sapply(networks, describe), ",\n")
), ",\n"), "r_statistics.json")
