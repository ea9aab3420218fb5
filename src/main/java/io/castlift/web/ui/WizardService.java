package io.castlift.web.ui;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.castlift.error.ProblemCode;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.ImportInput;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.text.NumberParser;
import io.castlift.text.TextNormalizer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Resolves the show and the feed URL of a wizard form, and starts its import. */
@Service
class WizardService {
    private final FeedBulkImporter importer;
    private final ImportService importService;
    private final Shows showService;

    WizardService(FeedBulkImporter importer, ImportService importService, Shows showService) {
        this.importer = importer;
        this.importService = importService;
        this.showService = showService;
    }

    /** @param title applies only to a show that has none; null if the form had no title field */
    @Transactional
    public Progress startImport(WizardForm form, @Nullable String suggestionChoice, @Nullable String title) {
        long showId = form.showId() != null ? form.showId() : resolveTargetShowId(form.input(), suggestionChoice);
        if (title != null && showService.findTitles(List.of(showId)).isEmpty()) {
            String trimmedTitle = TextNormalizer.trimToNull(title);
            if (trimmedTitle == null) {
                throw ProblemCode.INVALID_REQUEST.toException("ui.title_missing");
            }
            showService.update(showId, Map.of("title", trimmedTitle), Html.RAW, null);
        }
        return importer.startImport(showId, form.input(), form.options()).progress();
    }

    /** Restores the secrets of a redacted URL that was prefilled or copied from the selected show's page. */
    public Map<String, String> restoreSecrets(Map<String, String> fields, @Nullable CustomerPrincipal customer) {
        Long showId =
                WizardForm.resolveShowId(NumberParser.parseByteSize(fields.getOrDefault("show_id", "")), customer);
        Optional<HttpUrl> previousUrl = findAccessibleJob(fields.get(WizardForm.RETRY_FIELD), customer)
                .flatMap(job -> importService.findUrl(job.jobId()))
                .or(() -> Optional.ofNullable(showId).flatMap(showService::findSourceFeedUrl));
        fields.computeIfPresent(
                "feed_url",
                (_, url) -> HttpUrl.parse(url).isEmpty()
                        ? url
                        : FeedUrlValidator.parse(url, previousUrl).toUnredactedString());
        return fields;
    }

    public Optional<Progress> findAccessibleJob(@Nullable String jobId, @Nullable CustomerPrincipal customer) {
        return Optional.ofNullable(jobId)
                .filter(id -> importService.findShowId(id).isPresent())
                .map(importService::get)
                .filter(job -> customer == null || customer.ownsShow(job.showId()));
    }

    /** Even if {@code suggestionChoice} is null, another tab may have started an import of the feed since the preview. */
    private long resolveTargetShowId(ImportInput input, @Nullable String suggestionChoice) {
        Optional<Long> existingShowId = suggestionChoice == null
                ? importService.findShowIdByUrl(input)
                : Optional.ofNullable(NumberParser.parseByteSize(suggestionChoice));
        return existingShowId.orElseGet(showService::createEmpty);
    }
}
