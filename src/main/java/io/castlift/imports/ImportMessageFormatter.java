package io.castlift.imports;

import com.ibm.icu.text.ListFormatter;
import io.castlift.catalog.secrets.Redactor;
import io.castlift.imports.job.CountedWarning;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.source.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.MessageSource;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.stereotype.Component;

/** Formats outcome counts, warnings and errors for the API, the web UI and the CLI. */
@Component
public class ImportMessageFormatter {

    private final MessageSource messageSource;

    ImportMessageFormatter(MessageSource messageSource) {
        this.messageSource = messageSource;
    }

    /** Returns the locale of the current request, or English outside a request. */
    public static Locale getRequestLocale() {
        return LocaleContextHolder.getLocaleContext() == null ? Locale.ENGLISH : LocaleContextHolder.getLocale();
    }

    public String formatSummary(OutcomeCounts outcomeCounts, Locale locale) {
        OutcomeCounts.NonEpisodeCounts nonEpisodeCounts = outcomeCounts.others();
        boolean onlyEpisodes = nonEpisodeCounts.countImported() + nonEpisodeCounts.othersAlready() == 0;
        List<String> importedByType = formatCounts(
                locale,
                Map.entry("episodes", outcomeCounts.getEpisodesImported()),
                Map.entry("series", nonEpisodeCounts.importedSeries()),
                Map.entry("people", nonEpisodeCounts.importedPeople()),
                Map.entry("comments", nonEpisodeCounts.importedComments()));
        String importedText = nonEpisodeCounts.countImported() == 0
                ? formatMessage("tally.imported", locale, outcomeCounts.imported())
                : formatMessage(
                        "tally.imported_by_kind",
                        locale,
                        ListFormatter.getInstance(locale).format(importedByType));
        List<String> otherTexts = formatCounts(
                locale,
                Map.entry(onlyEpisodes ? "already" : "episodes_already", outcomeCounts.countUnchangedEpisodes()),
                Map.entry("others_already", nonEpisodeCounts.othersAlready()),
                Map.entry("left_out", outcomeCounts.leftOut()),
                Map.entry("repeated", outcomeCounts.repeated()),
                Map.entry("rethreaded", outcomeCounts.rethreaded()),
                Map.entry("updated", outcomeCounts.updated()),
                Map.entry("conflicts", outcomeCounts.conflicts()),
                Map.entry("withdrawn", outcomeCounts.withdrawn()),
                Map.entry("rejected", outcomeCounts.rejected()),
                Map.entry("orphaned", outcomeCounts.orphaned()),
                Map.entry("failed", outcomeCounts.failed()));
        return Stream.concat(Stream.of(importedText), otherTexts.stream()).collect(Collectors.joining(", ", "", "."));
    }

    /** Formats each positive entry of {@code counts}. */
    @SafeVarargs
    private List<String> formatCounts(Locale locale, Map.Entry<String, Integer>... counts) {
        List<String> parts = new ArrayList<>();
        for (Map.Entry<String, Integer> count : counts) {
            if (count.getValue() > 0) {
                parts.add(formatMessage("tally." + count.getKey(), locale, count.getValue()));
            }
        }
        return parts;
    }

    public List<Progress.Warning> formatWarnings(List<CountedWarning> warnings, Locale locale, Redactor redactor) {
        return warnings.stream()
                .map(warning -> {
                    String text = formatMessage(
                            "warning." + warning.code().code(), locale, warning.count(), warning.detail());
                    return new Progress.Warning(
                            warning.code(), warning.count(), redactor.secrets().redact(text));
                })
                .toList();
    }

    String formatError(ErrorCode code, Locale locale) {
        return formatMessage("error." + code.code(), locale);
    }

    private String formatMessage(String key, Locale locale, Object... arguments) {
        return messageSource.getMessage(key, arguments, locale);
    }
}
