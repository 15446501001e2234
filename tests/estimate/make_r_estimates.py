"""Makes r_estimates.json with R's ergm. Run it with the folder `tests` on PYTHONPATH.

It needs Rscript with ergm on the path, and ../shared. Cases that the file has are kept.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from estimation_cases import R_ESTIMATES, case_network

GWESP = "gwesp(0.5, fixed=TRUE)"
LAZEGA = "edges + nodematch('Office') + nodematch('Practice')"
CLASSES = f"edges + mutual + nodematch('sex') + {GWESP}"
# Method, network, terms and constraints.
CASES = [
    ("MPLE", "sampson", "edges + mutual + ttriple + ctriple + nodematch('group', diff=TRUE)", "."),
    ("MPLE", "sampson", "edges + mutual + sender + receiver + triangle", "."),
    ("MPLE", "sampson", "edges + asymmetric + istar(2) + transitiveties + cyclicalties", "."),
    ("MPLE", "small_undirected", f"edges + nodecov('income') + absdiff('score') + {GWESP}", "."),
    ("MPLE", "small_undirected", "edges + edgecov('w') + nodefactor('group') + kstar(2)", "."),
    ("MPLE", "large_undirected", "edges + triangle + kstar(2:3) + degree(5) + dsp(0)", "."),
    ("MPLE", "large_undirected", f"edges + {GWESP} + gwdsp(0.3, TRUE) + gwdegree(1, TRUE)", "."),
    ("MPLE", "large_directed", "edges + mutual + twopath + gwidegree(2, TRUE) + ostar(2)", "."),
    ("MPLE", "large_directed", f"edges + {GWESP} + gwdsp(0.4, TRUE, type='OSP') + esp(1)", "."),
    ("MPLE", "classes", CLASSES, "blockdiag('node_memb')"),
    ("MPLE", "lazega", f"{LAZEGA} + nodecov('Years') + {GWESP}", "."),
    ("MPLE", "lazega", f"{LAZEGA} + gwesp(0.5, fixed=FALSE)", "."),
    ("MPLE", "sampson_missing", "edges + nodematch('group') + nodeifactor('group')", "."),
    ("MPLE", "sampson", "edges + mutual(by='group') + asymmetric('cloisterville')", "."),
    ("MPLE", "sampson", "edges + mutual('group') + ttriple('group') + cyclicalties('group')", "."),
    ("MPLE", "small_undirected", "edges + sociality('smokes', nodes=2:3) + triangle('grade')", "."),
    ("MPLE", "large_undirected", "edges + degree(5:6, 'smokes') + triangle('smokes', TRUE)", "."),
    ("MPLE", "large_undirected", "edges + kstar(2, 'grade') + degree(2, 'group', TRUE)", "."),
    ("MPLE", "large_directed", "edges + gwidegree(2, TRUE, 'smokes') + mutual(by='grade')", "."),
    (
        "MPLE",
        "large_directed",
        "edges + ostar(2, 'group') + transitiveties('smokes') + dsp(1)",
        ".",
    ),
    ("MPLE", "classes", "edges + mutual(by='sex') + triangle('sex')", "blockdiag('node_memb')"),
    ("MLE", "sampson", f"edges + mutual + nodematch('group') + {GWESP}", "."),
    ("MLE", "sampson", "edges + mutual + gwidegree(1, fixed=TRUE)", "bd(maxout=6)"),
    ("MLE", "sampson_missing", "edges + mutual + transitiveties + cyclicalties", "."),
    ("MLE", "lazega", f"{LAZEGA} + {GWESP}", "."),
    ("MLE", "lazega", f"{LAZEGA} + gwesp(0.5, fixed=FALSE)", "."),
]
RUNS = 4

SCRIPT = """
suppressMessages(library(ergm))
nodes <- read.csv("nodes.csv")
typed <- function(x) if (all(x %in% c("true", "false"))) x == "true" else x
net <- network.initialize(nrow(nodes), directed = {directed})
for (name in names(nodes)[-1]) net %v% name <- typed(nodes[[name]])
net[as.matrix(read.table("ties.txt"))] <- 1
if (file.size("missing.txt") > 0) net[as.matrix(read.table("missing.txt"))] <- NA
if (file.exists("w.txt")) net %n% "w" <- as.matrix(read.table("w.txt"))
# ergm stops its regression at about 1e-5, so its own design is fitted again, to the last digit.
regress <- function(formula) {{
  table <- ergmMPLE(formula, constraints = ~{constraints})
  glm.fit(table$predictor, table$response, table$weights, family = binomial(),
    control = list(epsilon = 1e-14, maxit = 100))
}}
polished <- function() {{
  if (!grepl("fixed=FALSE", "{terms}")) return(coef(regress(net ~ {terms})))
  curved <- "net ~ {terms}"
  at <- function(x) regress(as.formula(sub("0.5, fixed=FALSE", paste(x, ", TRUE"), curved)))
  slope <- function(x) at(x + 1e-4)$deviance - at(x - 1e-4)$deviance
  decay <- uniroot(slope, c(0.3, 1.5), tol = 1e-9)$root
  c(coef(at(decay)), decay)
}}
for (run in seq_len({runs})) {{
  fit <- suppressMessages(ergm(net ~ {terms}, constraints = ~{constraints}, estimate = "{method}",
    eval.loglik = {runs} > 1, control = control.ergm(seed = run)))
  estimate <- if ({runs} > 1) coef(fit) else polished()
  stopifnot(abs(estimate - coef(fit)) < 1e-4)
  loglik <- if ({runs} > 1) logLik(fit) else 0
  cat(names(coef(fit)), "\\n")
  cat(format(c(estimate, sqrt(diag(vcov(fit))), loglik), digits = 12), "\\n")
}}
"""


def run_r(method, name, terms, constraints):
    net, runs = case_network(name), RUNS if method == "MLE" else 1
    with tempfile.TemporaryDirectory() as folder:
        folder = Path(folder)
        net.nodes.write_csv(folder / "nodes.csv")
        np.savetxt(folder / "ties.txt", net.edge_index + 1, "%d")
        np.savetxt(folder / "missing.txt", net.missing_index + 1, "%d")
        for label, matrix in net.dyad_covariates.items():
            np.savetxt(folder / f"{label}.txt", matrix)
        directed = str(net.directed).upper()
        script = SCRIPT.format(
            directed=directed, runs=runs, terms=terms, constraints=constraints, method=method
        )
        (folder / "fit.R").write_text(script)
        output = subprocess.check_output(["Rscript", "fit.R"], cwd=folder, text=True)
    lines = output.splitlines()[-2 * runs :]
    labels, rows = lines[0].split(), np.array([line.split() for line in lines[1::2]], float)
    coef, stderr, loglik = (part.tolist() for part in np.split(rows, [len(labels), -1], axis=1))
    return {"labels": labels, "coef": coef, "stderr": stderr, "loglik": np.ravel(loglik).tolist()}


if __name__ == "__main__":
    fits = json.loads(R_ESTIMATES.read_text()) if R_ESTIMATES.exists() else []
    for case in CASES:
        described = dict(zip(["method", "network", "terms", "constraints"], case, strict=True))
        if not any(described.items() <= fit.items() for fit in fits):
            fits.append(described | run_r(*case))
            R_ESTIMATES.write_text("[\n" + ",\n".join(map(json.dumps, fits)) + "\n]\n")
