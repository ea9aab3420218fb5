package io.castlift.web.ui;

import io.castlift.imports.Progress;
import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Translates API keys and codes to user-facing labels. */
public final class LabelResolver {
    private static final ResourceBundle LABELS = ResourceBundle.getBundle("labels", Locale.ROOT);

    /** @param kind the category of {@code code}, such as "field" or "finding" */
    public String getLabel(String kind, String code) {
        String key = kind + "." + code;
        return LABELS.containsKey(key) ? LABELS.getString(key) : StringUtils.capitalize(code.replace('_', ' '));
    }

    public String formatFieldLabels(List<String> keys) {
        return keys.stream().map(key -> getLabel("field", key)).collect(Collectors.joining(", "));
    }

    /** Returns the feed URL of {@code job}, or else the label of its source. */
    public String describeSource(Progress job) {
        return job.feedUrl() != null ? job.feedUrl() : getLabel("source", job.source());
    }

    /** Describes the outcome of {@code job} in one sentence. */
    public @Nullable String describeResult(Progress job) {
        if (job.undoneAt() != null) {
            return "This " + job.kind().code() + " was undone.";
        }
        if (job.errorDetail() != null) {
            return job.errorDisplayText();
        }
        if (job.total() == 0 && job.isRunning()) {
            return job.queued() || job.stalled() ? "Not read yet." : "Reading the source…";
        }
        return job.summary();
    }
}
