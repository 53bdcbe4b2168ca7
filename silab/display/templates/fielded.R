# Works out a study's means and effects from Qualtrics's export, with labels or with codes. It needs only base R:
#
#     Rscript analysis.R export.csv
#
# With no file named it reads mock.csv, whose answers are made up. It writes results.csv.
# The statistics come first. The study's own lines are at the end, under "The study".

export_file <- commandArgs(trailingOnly = TRUE)[1]  # inside R or RStudio, put the file's name here
keep_unfinished <- TRUE  # someone who left early counts for the questions that they answered

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."

{{ functions | safe }}

# The study

export <- read_qualtrics(if (is.na(export_file)) file.path(folder, "mock.csv") else export_file, keep_unfinished)
answers <- read_answers(
{% for question in questions %}
  {{ question | safe }}{{ "" if loop.last else "," }}
{% endfor %}
)
strategy <- export$source
cluster <- seq_len(nrow(export$rows))
data <- data.frame(row.names = cluster)
{% for line in lines %}
{{ line | safe }}
{% endfor %}
{% if passed %}

# The same again, among those who passed the checks.
passed <- {{ passed | join(" &\n  ") | safe }}
cat(sum(passed), "of", length(passed), "passed the checks.\n")
if (any(passed)) {
  keep_only(passed)
  strategy <- paste0(strategy, ", passed")
  further <- list()
{% for line in among_passed %}
  {{ line | safe }}
{% endfor %}
}
{% endif %}

if (is.null(results) || all(is.na(results$estimate))) stop("Nothing can be estimated from this export.", call. = FALSE)
{% if outcomes %}
results <- with_holm(results, {{ outcomes | safe }})
{% endif %}
show_and_save("results.csv")
