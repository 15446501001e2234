# Writes the R files in this folder. The data are invented.
library(network)
ids <- c("Ann", "Bob", "Zoë", "Dee")
ties <- matrix(0, 4, 4, dimnames = list(ids, ids))
ties["Ann", "Bob"] <- ties["Bob", "Ann"] <- ties["Bob", "Zoë"] <- 1

friends <- network(ties, directed = TRUE)
friends["Zoë", "Ann"] <- 1
friends["Zoë", "Ann"] <- 0 # Leaves a deleted tie behind.
friends["Dee", "Ann"] <- NA
friends %v% "age" <- c(21, NA, 23, 24)
friends %v% "team" <- c("x", "y", NA, "x")
friends %n% "distance" <- abs(outer(1:4, 1:4, "-"))
saveRDS(friends, "network.rds")

advice <- network.initialize(4, directed = FALSE)
advice[1, 4] <- 1
save(friends, advice, file = "two_networks.RData")

ties["Dee", "Ann"] <- NA
storage.mode(ties) <- "integer"
saveRDS(ties, "matrix.rds")
saveRDS(data.frame(from = factor(c("Ann", "Bob", "Bob")), to = c("Bob", "Ann", "Zoë")), "edges.rds")
saveRDS(data.frame(name = ids, age = c(21L, NA, 23L, 24L)), "nodes.rds")
saveRDS(network(matrix(1, 2, 3), bipartite = 2, directed = FALSE), "two_mode.rds")
