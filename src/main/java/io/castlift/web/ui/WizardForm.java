package io.castlift.web.ui;

import io.castlift.error.ProblemCode;
import io.castlift.feed.StartImportRequest;
import io.castlift.feed.discovery.FeedDiscoveryService;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportInput;
import io.castlift.source.ImportOptions;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.web.multipart.MultipartFile;
import tools.jackson.databind.json.JsonMapper;

/**
 * The parsed wizard form. The preview adds fields to the form, which apply only to the subsequent import.
 *
 * @param showId null unless the user has selected a show
 */
record WizardForm(
        ImportInput input, ImportOptions options, @Nullable Long showId) {
    /** The name of the button that requests the sample, and of the field that marks a preview of the sample. */
    static final String TRY_SAMPLE_FIELD = "try_sample";

    static final String SAMPLE_FIELD = "sample";

    /** The field for the feed URL that the preview discovered from the user's input. */
    static final String DISCOVERED_FEED_FIELD = "found_feed";

    /** The field for the show that probably contains the podcast: its id, or "new". */
    static final String SUGGESTED_SHOW_FIELD = "suggested_show";

    /** The field for the title of a show that would otherwise have none. */
    static final String TITLE_FIELD = "title";

    /** The field for the id of the retried job, whose URL contains the secrets that the form displays redacted. */
    static final String RETRY_FIELD = "retry";

    private static final Set<String> WIZARD_FIELDS = Set.of(
            TRY_SAMPLE_FIELD, SAMPLE_FIELD, DISCOVERED_FEED_FIELD, SUGGESTED_SHOW_FIELD, TITLE_FIELD, RETRY_FIELD);

    private static final Resource SAMPLE_FEED = new ClassPathResource("sample-feed.xml");

    /** The sample ignores the selected show and all options set for a real source. */
    static WizardForm ofSample(@Nullable CustomerPrincipal customer) throws IOException {
        return new WizardForm(
                new ImportInput.Upload(SAMPLE_FEED, SAMPLE_FEED.contentLength()),
                ImportOptions.DEFAULTS,
                customer == null ? null : customer.showId());
    }

    static WizardForm of(
            Map<String, String> fields,
            @Nullable MultipartFile file,
            JsonMapper jsonMapper,
            @Nullable CustomerPrincipal customer) {
        Map<String, String> optionFields = new HashMap<>(fields);
        optionFields.keySet().removeAll(WIZARD_FIELDS);
        HttpUrl.parse(fields.get(DISCOVERED_FEED_FIELD))
                .map(discoveredUrl ->
                        FeedDiscoveryService.applyCredentials(fields.getOrDefault("feed_url", ""), discoveredUrl))
                .ifPresent(discoveredUrl -> optionFields.put("feed_url", discoveredUrl.toUnredactedString()));
        StartImportRequest startRequest = StartImportRequest.of(optionFields, jsonMapper);
        // Browsers send an empty part without a file name if no file was selected.
        MultipartFile selectedFile =
                file != null && TextNormalizer.toStorable(file.getOriginalFilename()) != null ? file : null;
        if (selectedFile == null && startRequest.feedUrl() == null) {
            throw ProblemCode.INVALID_REQUEST.toException("ui.source_missing");
        }
        return new WizardForm(
                startRequest.toInput(selectedFile),
                startRequest.toOptions(customer),
                resolveShowId(startRequest.showId(), customer));
    }

    static @Nullable Long resolveShowId(@Nullable Long selectedShowId, @Nullable CustomerPrincipal customer) {
        return customer == null ? selectedShowId : Long.valueOf(customer.restrictShowId(selectedShowId));
    }
}
