# Fit sirt's rater model to a long table of marks, on a grid fine enough for sound estimates.
suppressMessages(library(sirt))
marks <- read.csv(commandArgs(TRUE)[1])[, c("examinee", "rater", "criterion", "score")]
marks$score <- marks$score - min(marks$score)
wide <- reshape(marks, idvar = c("examinee", "rater"), timevar = "criterion", direction = "wide")
fit <- rm.facets(wide[, -(1:2)], pid = wide$examinee, rater = wide$rater,
                 est.a.rater = TRUE, theta.k = seq(-6, 6, length.out = 81))
