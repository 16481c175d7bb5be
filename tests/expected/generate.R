# Computes the expected values of the tests, independently of rocreport. README.md lists the source of each value.
# Usage, from the repository root: Rscript tests/expected/generate.R [OUTPUT_DIRECTORY]

suppressMessages(library(pROC))

arguments <- commandArgs(trailingOnly = TRUE)
output_directory <- if (length(arguments)) arguments[1] else "tests/expected"
CRITICAL_Z <- qnorm(0.975)

# JSON output. A named list is an object; an unnamed list or a vector of several values is an array.

format_json <- function(value, depth = 0) {
  if (is.null(value)) return("null")
  if (!is.list(value) && length(value) == 1) {
    if (is.character(value)) return(sprintf('"%s"', value))
    return(if (is.nan(value)) "null" else if (is.infinite(value)) '"inf"' else sprintf("%.15g", value))
  }
  is_object <- is.list(value) && !is.null(names(value))
  items <- vapply(value, format_json, "", depth = depth + 1)
  if (is_object) items <- sprintf('"%s": %s', names(value), items)
  body <- paste(items, collapse = ", ")
  if (nchar(body) > 110) {
    body <- paste0("\n", paste0(strrep(" ", depth + 1), items, collapse = ",\n"), "\n", strrep(" ", depth))
  }
  sprintf(if (is_object) "{%s}" else "[%s]", body)
}

write_json <- function(name, value) {
  writeLines(format_json(value), file.path(output_directory, paste0(name, ".json")))
}

# Calls `compute` with the elements of each vector in `...` as its arguments.
map_inputs <- function(compute, ...) lapply(list(...), function(input) do.call(compute, as.list(input)))

# Proportions and 2 x 2 tables

compute_wilson_limits <- function(x, n, confidence = 0.95) {
  suppressWarnings(prop.test(x, n, conf.level = confidence, correct = FALSE))$conf.int
}

compute_proportion_limits <- function(x, n, confidence = 0.95) {
  tails <- c(1 - confidence, 1 + confidence) / 2
  z <- qnorm(tails)
  adjusted_n <- n + z[2]^2
  center <- (x + z[2]^2 / 2) / adjusted_n
  list(
    x = x, n = n, confidence = confidence,
    wilson = compute_wilson_limits(x, n, confidence),
    clopper_pearson = binom.test(x, n, conf.level = confidence)$conf.int,
    jeffreys_boundary = ifelse(c(x == 0, x == n), c(0, 1), qbeta(tails, x + 0.5, n - x + 0.5)),
    agresti_coull = pmin(1, pmax(0, center + z * sqrt(center * (1 - center) / adjusted_n)))
  )
}

compute_measures <- function(tp, fp, fn, tn) {
  estimate_proportion <- function(x, n) list(estimate = x / n, wilson = compute_wilson_limits(x, n))
  estimate_ratio <- function(ratio, log_variance) {
    limits <- if (is.finite(log_variance)) ratio * exp(c(-1, 1) * CRITICAL_Z * sqrt(log_variance))
    list(estimate = ratio, ci = limits)
  }
  n_cases <- tp + fn
  n_controls <- fp + tn
  list(
    tp = tp, fp = fp, fn = fn, tn = tn,
    sensitivity = estimate_proportion(tp, n_cases),
    specificity = estimate_proportion(tn, n_controls),
    ppv = estimate_proportion(tp, tp + fp),
    npv = estimate_proportion(tn, tn + fn),
    accuracy = estimate_proportion(tp + tn, n_cases + n_controls),
    lr_pos = estimate_ratio((tp / n_cases) / (fp / n_controls), 1 / tp - 1 / n_cases + 1 / fp - 1 / n_controls),
    lr_neg = estimate_ratio((fn / n_cases) / (tn / n_controls), 1 / fn - 1 / n_cases + 1 / tn - 1 / n_controls),
    dor = estimate_ratio(tp * tn / (fp * fn), 1 / tp + 1 / fp + 1 / fn + 1 / tn)
  )
}

# Mercaldo's standard logit interval.
compute_predictive_values <- function(tp, fp, fn, tn, prevalence) {
  compute_logits <- function(sensitivity, specificity) {
    log(c(sensitivity / (1 - specificity), specificity / (1 - sensitivity))) + c(1, -1) * qlogis(prevalence)
  }
  n_cases <- tp + fn
  n_controls <- fp + tn
  sensitivity <- tp / n_cases
  specificity <- tn / n_controls
  logits <- compute_logits(sensitivity, specificity)
  estimates <- plogis(logits)
  variances <- c(
    (1 - sensitivity) / sensitivity / n_cases + specificity / (1 - specificity) / n_controls,
    sensitivity / (1 - sensitivity) / n_cases + (1 - specificity) / specificity / n_controls
  )
  compute_limits <- function(index) plogis(logits[index] + c(-1, 1) * CRITICAL_Z * sqrt(variances[index]))
  list(
    tp = tp, fp = fp, fn = fn, tn = tn, prevalence = prevalence, ppv = estimates[1], npv = estimates[2],
    ppv_ci = compute_limits(1), npv_ci = compute_limits(2)
  )
}

# AUC formulas

compute_hanley_mcneil_variance <- function(auc, q1, q2, n_cases, n_controls) {
  (auc * (1 - auc) + (n_cases - 1) * (q1 - auc^2) + (n_controls - 1) * (q2 - auc^2)) / (n_cases * n_controls)
}

compute_hanley_mcneil_se <- function(cases, controls) {
  is_concordant <- outer(cases, controls, ">")
  is_tied <- outer(cases, controls, "==")
  compute_q <- function(concordant, tied) mean(concordant^2 + concordant * tied + tied^2 / 3)
  q1 <- compute_q(colMeans(is_concordant), colMeans(is_tied))
  q2 <- compute_q(rowMeans(is_concordant), rowMeans(is_tied))
  sqrt(compute_hanley_mcneil_variance(mean(is_concordant + is_tied / 2), q1, q2, length(cases), length(controls)))
}

compute_sample_size <- function(auc, half_width, prevalence) {
  n_cases <- 2:10000
  variances <- compute_hanley_mcneil_variance(
    auc, auc / (2 - auc), 2 * auc^2 / (1 + auc), n_cases, n_cases * (1 - prevalence) / prevalence
  )
  list(
    auc = auc, half_width = half_width, prevalence = prevalence,
    cases = min(n_cases[CRITICAL_Z * sqrt(variances) <= half_width])
  )
}

compute_binormal_auc_correlation <- function(rating_correlation, average_auc) {
  limit <- qnorm(average_auc)
  compute_placement_covariance <- function(rho) {
    integrand <- function(x) dnorm(x) * pnorm((limit - rho * x) / sqrt(1 - rho^2))
    integrate(integrand, -Inf, limit, rel.tol = 1e-12)$value - average_auc^2
  }
  list(
    rating_correlation = rating_correlation, average_auc = average_auc,
    model = compute_placement_covariance(rating_correlation / 2) / compute_placement_covariance(1 / 2)
  )
}

# Scores are N(1, 1) in cases and N(0, 1) in controls. Site B adds `delta`, and has the proportion `p` of the cases
# and `q` of the controls.
compute_case_mix <- function(p, q, delta) {
  weights <- c(t(outer(c(1 - p, p), c(1 - q, q))))
  aucs <- pnorm((1 + c(0, -delta, delta, 0)) / sqrt(2))
  list(p = p, q = q, delta = delta, pooled_auc = sum(weights * aucs), within_auc = aucs[1], weights = weights)
}

compute_trapezoid_auc <- function(fpr, tpr) {
  list(fpr = fpr, tpr = tpr, trapezoid = sum(diff(fpr) * (head(tpr, -1) + tail(tpr, -1)) / 2))
}

# Example data sets

count_cells <- function(curve, cutoff) {
  unlist(coords(curve, cutoff, input = "threshold", ret = c("tp", "fp", "fn", "tn"), transpose = FALSE))
}

analyze_marker <- function(curve, direction, cutoffs) {
  score_sign <- if (direction == "higher") 1 else -1
  cases <- score_sign * curve$cases
  controls <- score_sign * curve$controls
  rank_test <- wilcox.test(cases, controls, exact = FALSE, correct = FALSE)
  compute_partial_auc <- function(is_standardized) {
    as.numeric(auc(
      curve, partial.auc = c(1, 0.8), partial.auc.correct = is_standardized, allow.invalid.partial.auc.correct = TRUE
    ))
  }
  # pROC reports midpoints between scores. The equivalent observed cutoff is the nearest positive score.
  midpoints <- score_sign * coords(curve, "best", best.method = "youden", transpose = FALSE)$threshold
  scores <- c(cases, controls)
  youden_cutoffs <- score_sign * vapply(midpoints, function(midpoint) min(scores[scores > midpoint]), 0)
  list(
    direction = direction, n_cases = length(cases), n_controls = length(controls),
    n_missing = sum(is.na(curve$original.predictor)),
    auc = as.numeric(auc(curve)),
    delong = list(se = sqrt(var(curve, method = "delong")), ci = ci.auc(curve, method = "delong")[c(1, 3)]),
    hanley_mcneil = list(se_data = compute_hanley_mcneil_se(cases, controls)),
    mann_whitney = list(
      u = unname(rank_test$statistic),
      z = sign(auc(curve) - 0.5) * qnorm(rank_test$p.value / 2, lower.tail = FALSE),
      p = rank_test$p.value
    ),
    partial_auc = list(raw = compute_partial_auc(FALSE), mcclish = compute_partial_auc(TRUE)),
    youden = list(cutoffs = as.list(sort(youden_cutoffs))),
    cutoffs = lapply(cutoffs, function(cutoff) {
      c(list(cutoff = cutoff), do.call(compute_measures, as.list(count_cells(curve, cutoff))))
    })
  )
}

compare_pair <- function(columns, curves) {
  # pROC warns if the directions differ, because it may have inferred them. Here they are specified.
  test <- suppressWarnings(roc.test(curves[[columns[1]]], curves[[columns[2]]], method = "delong", paired = TRUE))
  list(
    a = columns[1], b = columns[2], difference = unname(test$estimate[1] - test$estimate[2]),
    ci = test$conf.int, z = unname(test$statistic), p = test$p.value
  )
}

compute_overall_test <- function(curves) {
  indices <- seq_along(curves)
  covariance <- outer(indices, indices, Vectorize(function(i, j) cov(curves[[i]], curves[[j]], method = "delong")))
  contrasts <- cbind(1, -diag(length(curves) - 1))
  differences <- contrasts %*% vapply(curves, function(curve) as.numeric(auc(curve)), 0)
  chi2 <- drop(t(differences) %*% solve(contrasts %*% covariance %*% t(contrasts), differences))
  list(
    n_cases = length(curves[[1]]$cases), n_controls = length(curves[[1]]$controls),
    chi2 = chi2, df = nrow(contrasts), p = pchisq(chi2, nrow(contrasts), lower.tail = FALSE)
  )
}

# `cutoffs` has an element for each marker column. Returns the ROC curves.
write_data_set <- function(name, outcome, positive, cutoffs, count_column = NULL, lower_columns = character()) {
  data <- read.csv(file.path("examples/data", paste0(name, ".csv")))
  if (!is.null(count_column)) data <- data[rep(seq_len(nrow(data)), data[[count_column]]), ]
  columns <- setNames(nm = names(cutoffs))
  directions <- ifelse(columns %in% lower_columns, "lower", "higher")
  curves <- Map(function(column, direction) {
    operator <- if (direction == "higher") "<" else ">"
    roc(data[[outcome]] == positive, data[[column]], levels = c(FALSE, TRUE), direction = operator)
  }, columns, directions)
  write_json(name, list(
    data = paste0(name, ".csv"),
    outcome = list(column = outcome, positive = positive),
    weight_column = count_column,
    markers = Map(analyze_marker, curves, directions, cutoffs),
    paired = if (length(curves) > 1) combn(names(curves), 2, compare_pair, simplify = FALSE, curves) else list(),
    global = if (length(curves) > 2) compute_overall_test(curves)
  ))
  invisible(curves)
}

PHQ9_CUTOFFS <- c(5, 8, 9, 10, 11, 12, 13, 15)
phq9_curve <- write_data_set("phq9", "depressed", "1", list(phq9 = PHQ9_CUTOFFS))$phq9
write_data_set("dose_grouped", "outcome", "dies", list(dose = c(10, 12, 20)), count_column = "count")
write_data_set("hanley1982", "status", "abnormal", list(rating = c(3, 4, 5)), count_column = "count")
write_data_set("youden_ties", "disease", "1", list(score = c(8, 12), low_score = c(9, 13)), lower_columns = "low_score")
write_data_set("wdbc", "diagnosis", "malignant", list(
  mean_radius = c(13, 15, 18), mean_texture = c(18, 20), texture_error = c(1, 1.5),
  worst_concave_points = c(0.1, 0.14), mean_fractal_dimension = c(0.06, 0.07)
))

compute_phq9_costs <- function(miss_cost, prevalence) {
  rows <- lapply(PHQ9_CUTOFFS, function(cutoff) {
    cells <- count_cells(phq9_curve, cutoff)
    missed <- 1000 * prevalence * cells[["fn"]] / length(phq9_curve$cases)
    false_alarms <- 1000 * (1 - prevalence) * cells[["fp"]] / length(phq9_curve$controls)
    list(cutoff = cutoff, missed = missed, false_alarms = false_alarms, cost = miss_cost * missed + false_alarms)
  })
  list(miss_cost = miss_cost, prevalence = prevalence, rows = rows)
}

binormal_grid <- expand.grid(rating_correlation = c(0.1, 0.5, 0.9), average_auc = c(0.7, 0.8, 0.9, 0.975))
write_json("formulas", list(
  case_mix = map_inputs(
    compute_case_mix, c(0.9, 0.1, 3), c(0.1, 0.9, 3), c(0.5, 0.5, 3), c(0.9, 0.1, 0), c(1, 0, 3), c(0.7, 0.2, 1.5)
  ),
  sample_size = map_inputs(
    compute_sample_size,
    c(0.9, 0.05, 0.15), c(0.8, 0.05, 0.15), c(0.75, 0.1, 0.5), c(0.85, 0.03, 0.3), c(0.95, 0.02, 0.05)
  ),
  costs = map_inputs(compute_phq9_costs, c(1, 0.15), c(5, 0.15), c(20, 0.15)),
  proportions = map_inputs(
    compute_proportion_limits,
    c(36, 45), c(217, 255), c(81, 263), c(15, 148), c(0, 20), c(1, 29), c(20, 20), c(29, 29), c(0, 1), c(1, 1),
    c(44, 45), c(5, 10), c(0, 1000), c(36, 45, 0.9), c(0, 20, 0.9), c(20, 20, 0.9), c(36, 45, 0.99), c(0, 20, 0.99),
    c(20, 20, 0.99)
  ),
  two_by_two = map_inputs(
    compute_measures,
    c(36, 38, 9, 217), c(670, 202, 74, 640), c(240, 87, 178, 288), c(3, 2, 1, 4), c(36, 0, 9, 255), c(20, 15, 0, 35),
    c(10, 0, 0, 10), c(0, 4, 10, 16)
  ),
  predictive_values = map_inputs(
    compute_predictive_values,
    c(36, 38, 9, 217, 0.15), c(36, 38, 9, 217, 0.05), c(36, 38, 9, 217, 0.5), c(240, 87, 178, 288, 0.03),
    c(240, 87, 178, 288, 0.5)
  ),
  binormal_auc_correlation = do.call(Map, c(compute_binormal_auc_correlation, binormal_grid)),
  curve_areas = list(
    compute_trapezoid_auc(c(0, 0.5, 1), c(0, 0.5, 1)), compute_trapezoid_auc(c(0, 0.1, 1), c(0, 0.5, 1))
  )
))
