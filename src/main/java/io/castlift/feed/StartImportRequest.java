package io.castlift.feed;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.imports.job.ImportInput;
import io.castlift.source.ImportOptions;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.text.DateParser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.multipart.MultipartFile;
import tools.jackson.databind.json.JsonMapper;

/**
 * The request body of an import, a preview or a batch, from JSON or form fields. An absent option has its default
 * value.
 */
@Schema(name = "StartForm")
public record StartImportRequest(
        @Nullable String feedUrl,
        @Nullable String source,
        @Nullable Boolean ownerConfirmed,
        @Nullable Integer maxPages,
        @Nullable Boolean allowPartial,
        @Nullable Boolean copyMedia,
        @Nullable String series,
        DateParser.@Nullable Order dateOrder,
        @Schema(description = "Previews only") @Nullable Long showId,
        @Schema(description = "Batches only") @Nullable List<String> feedUrls) {

    /** Converts form {@code fields} with the same rules as JSON keys. */
    public static StartImportRequest of(Map<String, String> fields, JsonMapper jsonMapper) {
        Map<String, String> nonBlankFields = new HashMap<>(fields);
        nonBlankFields.values().removeIf(String::isBlank);
        nonBlankFields.remove("_csrf");
        if (nonBlankFields.containsKey("file")) {
            throw ProblemCode.INVALID_REQUEST.toException("imports.file_is_text");
        }
        return jsonMapper.convertValue(nonBlankFields, StartImportRequest.class);
    }

    public ImportOptions toOptions(@Nullable CustomerPrincipal customer) {
        if (customer != null && Boolean.TRUE.equals(ownerConfirmed)) {
            customer.rejectOperatorKey("owner_confirmed");
        }
        return new ImportOptions(
                source,
                Boolean.TRUE.equals(ownerConfirmed),
                requireNonNullElse(maxPages, ImportOptions.DEFAULTS.maxPages()),
                Boolean.TRUE.equals(allowPartial),
                Boolean.TRUE.equals(copyMedia),
                series,
                dateOrder);
    }

    /** Returns the input for {@code file}, or for {@code feedUrl} if {@code file} is null. */
    public ImportInput toInput(@Nullable MultipartFile file) {
        if (file == null) {
            return FeedBulkImporter.feedAt(feedUrl);
        }
        if (feedUrl != null) {
            throw ProblemCode.INVALID_REQUEST.toException("imports.url_and_file");
        }
        return new ImportInput.Upload(file, file.getSize());
    }
}
