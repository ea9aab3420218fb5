package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.ErrorCode;
import io.castlift.source.RecordSink;
import io.castlift.source.SourceRecord;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.TextNormalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The site's series and categories. Each is emitted as a series, and the engine discards those without episodes. */
final class TermRegistry {

    static final String SERIES = "series";
    static final String CATEGORY = "category";

    /** Additional PowerPress channels are also mapped to series, although WordPress has no such taxonomy. */
    static final String CHANNEL = "channel";

    private static final int MAX_SLUGS_IN_MESSAGE = 20;

    private record Term(String slug, String name, @Nullable String parentKey) {}

    private final Map<String, Term> termsByKey = new LinkedHashMap<>();
    private final Map<String, Boolean> filterMatchCache = new HashMap<>();
    private final SiteMapper siteMapper;
    private final RecordSink sink;
    private final @Nullable String seriesFilter;

    /** @param seriesFilter the slug or name of the only series to import, or null for all */
    TermRegistry(SiteMapper siteMapper, RecordSink sink, @Nullable String seriesFilter) {
        this.siteMapper = siteMapper;
        this.sink = sink;
        this.seriesFilter = seriesFilter;
    }

    void addTermElement(XmlElement term) {
        if (term.hasKey("wp:category")) {
            addTerm(
                    CATEGORY,
                    term.findChildText("wp:category_nicename"),
                    term.findChildText("wp:cat_name"),
                    term.findChildText("wp:category_parent"),
                    term.findChildText("wp:category_description"));
        } else {
            String taxonomy = requireNonNullElse(term.findChildText("wp:term_taxonomy"), "");
            if (SERIES.equals(taxonomy) || CATEGORY.equals(taxonomy)) {
                addTerm(
                        taxonomy,
                        term.findChildText("wp:term_slug"),
                        term.findChildText("wp:term_name"),
                        term.findChildText("wp:term_parent"),
                        term.findChildText("wp:term_description"));
            }
        }
    }

    /**
     * Returns the key of a term that a post references, and registers it if it is new: an export of a single post type
     * lists no terms.
     */
    String registerReferencedTerm(String taxonomy, String slug, @Nullable String name) {
        addTerm(taxonomy, slug, name, null, null);
        return taxonomy + "/" + slug;
    }

    boolean isUnfiltered() {
        return seriesFilter == null;
    }

    boolean isSelected(String slug) {
        return seriesFilter != null
                && TextNormalizer.percentDecode(slug).equalsIgnoreCase(TextNormalizer.percentDecode(seriesFilter));
    }

    /** Whether the term {@code key} is the selected term or one of its descendants. */
    boolean matchesFilter(String key) {
        return seriesFilter == null || filterMatchCache.computeIfAbsent(key, this::descendsFromSelectedTerm);
    }

    @Nullable
    String findSelectedTitle() {
        return termsByKey.values().stream()
                .filter(this::isSelected)
                .map(Term::name)
                .findFirst()
                .orElse(null);
    }

    void validateFilter() {
        if (seriesFilter != null && findSelectedTitle() == null) {
            String slugs = termsByKey.values().stream()
                    .map(term -> TextNormalizer.percentDecode(term.slug()))
                    .limit(MAX_SLUGS_IN_MESSAGE)
                    .collect(Collectors.joining(", "));
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.unknown_series", seriesFilter, slugs);
        }
    }

    private void addTerm(
            String taxonomy,
            @Nullable String slug,
            @Nullable String name,
            @Nullable String parentSlug,
            @Nullable String description) {
        String key = taxonomy + "/" + slug;
        if (slug == null || termsByKey.containsKey(key)) {
            return;
        }
        var term = new Term(
                slug,
                requireNonNullElse(TextNormalizer.toPlainText(name), slug),
                parentSlug == null ? null : taxonomy + "/" + parentSlug);
        termsByKey.put(key, term);
        // The selected series has no parent, because its ancestors belong to another show.
        String parentId = term.parentKey() == null || isSelected(term) ? null : siteMapper.qualifyId(term.parentKey());
        sink.add(new SourceRecord.Series(siteMapper.qualifyId(key), parentId, term.name(), slug, description));
    }

    private boolean isSelected(Term term) {
        return isSelected(term.slug()) || term.name().equalsIgnoreCase(seriesFilter);
    }

    private boolean descendsFromSelectedTerm(String key) {
        // Parent references may form a cycle, so the traversal is limited to the number of terms.
        return Stream.iterate(termsByKey.get(key), Objects::nonNull, term -> termsByKey.get(term.parentKey()))
                .limit(termsByKey.size())
                .anyMatch(this::isSelected);
    }
}
