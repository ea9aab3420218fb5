package io.castlift.web.ui;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Html;
import io.castlift.catalog.ShowSearchService;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.feed.discovery.FeedDiscoveryService;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.preview.Preview;
import io.castlift.imports.preview.PreviewService;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.WarningCode;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.multipart.MultipartFile;
import tools.jackson.databind.json.JsonMapper;

/**
 * Wizard steps 1 and 2. The form remains on the page and is resubmitted to start the import, so the server is stateless
 * between the steps.
 */
@Controller
@RequestMapping("/ui/import")
class WizardController {
    private static final int MAX_SHOW_OPTIONS = 200;

    private final WizardService wizardService;
    private final ImportService importService;
    private final PreviewService previewService;
    private final Shows showService;
    private final ShowSearchService showSearchService;
    private final JsonMapper jsonMapper;
    private final FeedDiscoveryService feedDiscoveryService;

    WizardController(
            WizardService wizardService,
            ImportService importService,
            PreviewService previewService,
            Shows showService,
            ShowSearchService showSearchService,
            JsonMapper jsonMapper,
            FeedDiscoveryService feedDiscoveryService) {
        this.wizardService = wizardService;
        this.importService = importService;
        this.previewService = previewService;
        this.showService = showService;
        this.showSearchService = showSearchService;
        this.jsonMapper = jsonMapper;
        this.feedDiscoveryService = feedDiscoveryService;
    }

    @GetMapping
    String showForm(
            @RequestParam @Nullable Long show,
            @RequestParam @Nullable String retry,
            Model model,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        Optional<Progress> failedJob = wizardService.findAccessibleJob(retry, customer);
        Long selectedShowId =
                WizardForm.resolveShowId(failedJob.map(Progress::showId).orElse(show), customer);
        model.addAttribute("selectedShow", selectedShowId == null ? null : showService.get(selectedShowId, Html.RAW))
                .addAttribute(
                        "shows",
                        showSearchService
                                .list(null, null, new CursorPageRequest(MAX_SHOW_OPTIONS, null), Html.RAW, customer)
                                .items())
                .addAttribute("retry", failedJob.orElse(null))
                .addAttribute("defaults", ImportOptions.DEFAULTS)
                .addAttribute(
                        "options",
                        failedJob
                                .map(job -> importService.getOptions(job.jobId()))
                                .orElse(ImportOptions.DEFAULTS));
        return "wizard";
    }

    @PostMapping("/preview")
    String previewImport(
            @RequestParam Map<String, String> fields,
            @RequestPart @Nullable MultipartFile file,
            Model model,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer)
            throws IOException {
        boolean isSample = fields.containsKey(WizardForm.TRY_SAMPLE_FIELD);
        fields.remove(WizardForm.DISCOVERED_FEED_FIELD);
        if (!isSample) {
            discoverFeedUrl(wizardService.restoreSecrets(fields, customer), customer);
        }
        WizardForm form = isSample ? WizardForm.ofSample(customer) : WizardForm.of(fields, file, jsonMapper, customer);
        Preview preview;
        try {
            preview = form.showId() != null
                    ? previewService.createPreview(form.input(), form.options(), form.showId(), customer)
                    : previewService.createPreviewForBestMatch(form.input(), form.options());
        } catch (ImportException e) {
            if (!e.needsDateOrder()) {
                throw e;
            }
            model.addAttribute("cause", e.toMessage().toDisplayText());
            return "preview :: dateOrder";
        }
        Long targetShowId = form.showId() != null ? form.showId() : preview.showId();
        ShowView targetShow = targetShowId == null ? null : showService.get(targetShowId, Html.RAW);
        boolean isSuggested = targetShow != null && form.showId() == null;
        boolean isUntitled = preview.show().title() == null
                && (targetShow == null || isSuggested || targetShow.fields().title() == null);
        model.addAttribute("preview", preview)
                .addAttribute("sample", isSample)
                .addAttribute("discoveredFeedUrl", fields.get(WizardForm.DISCOVERED_FEED_FIELD))
                .addAttribute("dateOrder", form.options().dateOrder())
                .addAttribute("target", targetShow)
                .addAttribute("suggested", isSuggested)
                .addAttribute(
                        "defaultTitle",
                        isUntitled ? fields.getOrDefault(WizardForm.TITLE_FIELD, deriveTitle(file)) : null)
                .addAttribute(
                        "locked",
                        preview.warnings().stream().anyMatch(warning -> warning.code() == WarningCode.FEED_LOCKED));
        return "preview :: preview";
    }

    @PostMapping
    String startImport(
            @RequestParam Map<String, String> fields,
            @RequestPart @Nullable MultipartFile file,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer)
            throws IOException {
        WizardForm form = fields.containsKey(WizardForm.SAMPLE_FIELD)
                ? WizardForm.ofSample(customer)
                : WizardForm.of(wizardService.restoreSecrets(fields, customer), file, jsonMapper, customer);
        Progress job = wizardService.startImport(
                form, fields.get(WizardForm.SUGGESTED_SHOW_FIELD), fields.get(WizardForm.TITLE_FIELD));
        return "redirect:/ui/imports/" + job.jobId();
    }

    /** Adds the discovered feed URL to {@code fields}, unless it equals the entered URL. */
    private void discoverFeedUrl(Map<String, String> fields, @Nullable CustomerPrincipal customer) {
        String userInput = TextNormalizer.trimToNull(fields.get("feed_url"));
        if (userInput != null) {
            HttpUrl feedUrl = feedDiscoveryService.resolveFeedUrl(userInput, customer);
            if (HttpUrl.parse(userInput)
                    .filter(inputUrl -> inputUrl.toUri().equals(feedUrl.toUri()))
                    .isEmpty()) {
                fields.put(WizardForm.DISCOVERED_FEED_FIELD, feedUrl.toUri().toString());
            }
        }
    }

    private static String deriveTitle(@Nullable MultipartFile file) {
        String fileName =
                file == null ? "" : requireNonNullElse(TextNormalizer.toStorable(file.getOriginalFilename()), "");
        return StringUtils.capitalize(StringUtils.substringBeforeLast(fileName, ".")
                .replaceAll("[_-]+", " ")
                .strip());
    }
}
