# Writes r_statistics.json: random networks, and R ergm's statistics and labels on them.
# Run from this folder, under an English locale: Rscript make_r_statistics.R
suppressMessages(library(ergm))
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
  "edgecov('w')", "offset(edges) + offset(nodematch('grade', diff = TRUE))"
)
only <- list(
  undirected = list(
    structural = c("kstar(1:4)", "degree(0:5)", "concurrent",
                   sprintf("gwdegree(%s, fixed = TRUE, cutoff = 100)", c(0, 0.7))),
    attributes = c("sociality", "sociality(nodes = c(3, 1))", "sociality(nodes = TRUE)")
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
      "nodeofactor('grade', levels = TRUE)", "nodeicov('income')", "nodeocov('score')"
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
  suppressMessages(summary(formula, term.options = list(cache.sp = FALSE)))
}
describe <- function(net) {
  own <- only[[if (is.directed(net)) "directed" else "undirected"]]
  small <- !is.null(net %n% "w")
  terms <- c(structural, own$structural, if (small) c(attributes, own$attributes))
  columns <- c("group", "grade", "income", "score", "smokes")
  object(c(
    directed = tolower(is.directed(net)),
    n_nodes = network.size(net),
    tails_then_heads = vector(as.edgelist(net) - 1),
    if (small) c(nodes = object(sapply(columns, function(name) vector(net %v% name))),
                 w = vector(t(net %n% "w"))),
    triad_census = vector(on(net, sprintf("triadcensus(0:%d)", if (is.directed(net)) 15 else 3))),
    statistics = object(sapply(terms, function(term) object(on(net, term))), ",\n")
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
