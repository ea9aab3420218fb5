package io.castlift.web.ui;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.ShowView;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.Progress;
import io.castlift.text.Pluralizer;
import io.castlift.text.TextNormalizer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/** Formats numbers, times and links for the templates. */
public final class ViewFormatter {

    private static final DateTimeFormatter DATE_FORMAT =
            DateTimeFormatter.ofPattern("d MMM yyyy", Locale.ENGLISH).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TIME_FORMAT = DateTimeFormatter.ofPattern(
                    "d MMM yyyy, HH:mm 'UTC'", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final String NULL_PLACEHOLDER = "–";

    public String formatNumber(long value) {
        return String.format(Locale.ENGLISH, "%,d", value);
    }

    public String formatCount(long value, String singular, String plural) {
        return Pluralizer.formatCount(value, singular, plural);
    }

    public String formatDate(@Nullable Instant instant) {
        return instant == null ? NULL_PLACEHOLDER : DATE_FORMAT.format(instant);
    }

    public String formatTime(@Nullable Instant instant) {
        return instant == null ? NULL_PLACEHOLDER : TIME_FORMAT.format(instant);
    }

    /** Formats {@code instant} as the value of a {@code datetime-local} input, in UTC. */
    public String formatDateTimeInput(@Nullable Instant instant) {
        return instant == null ? "" : instant.toString().replace("Z", "");
    }

    public String formatDuration(@Nullable Integer seconds) {
        return seconds == null
                ? NULL_PLACEHOLDER
                : DurationFormatUtils.formatDuration(seconds * 1_000L, seconds < 3_600 ? "m:ss" : "H:mm:ss");
    }

    public String formatBytes(long bytes) {
        if (bytes < 1_000_000) {
            return formatNumber((bytes + 999) / 1_000) + " kB";
        }
        return bytes < 1_000_000_000
                ? String.format(Locale.ENGLISH, "%.1f MB", bytes / 1e6)
                : String.format(Locale.ENGLISH, "%.1f GB", bytes / 1e9);
    }

    public String formatTitle(@Nullable String title) {
        return title == null ? "Untitled" : TextNormalizer.truncateText(title, 200);
    }

    public String formatShowName(ShowView show) {
        return formatTitle(requireNonNullElse(show.fields().title(), "Show " + show.id()));
    }

    public String formatExcerpt(@Nullable String html, int maxLength) {
        return html == null
                ? ""
                : TextNormalizer.truncateText(
                        requireNonNullElse(
                                TextNormalizer.toPlainText(TextNormalizer.truncateText(html, 10 * maxLength)), ""),
                        maxLength);
    }

    /**
     * Returns {@code url} if it is safe to link to, or else null. Any feed field can contain a {@code javascript:} URL.
     */
    public @Nullable String sanitizeLink(@Nullable String url) {
        return url != null && HttpUrl.isAbsolute(url) ? url : null;
    }

    public String formatJobState(Progress job) {
        if (job.stalled() || job.undoneAt() != null) {
            return job.stalled() ? "stalled" : "undone";
        }
        return job.queued()
                ? "queued"
                : job.retryAt() != null ? "waiting" : job.status().code();
    }

    /** Estimates the remaining time of {@code job} from its average throughput. */
    public String formatRemainingTime(Progress job) {
        int processedCount = job.tally().countProcessed();
        if (processedCount == 0 || job.stalled()) {
            return "";
        }
        long seconds = Duration.between(job.startedAt(), job.updatedAt()).toMillis()
                * (job.total() - processedCount)
                / processedCount
                / 1_000;
        return seconds < 5
                ? "a few seconds left"
                : "about " + (seconds < 90 ? seconds + " seconds" : (seconds + 30) / 60 + " minutes") + " left";
    }
}
