package io.castlift.source;

import static java.util.Objects.requireNonNullElse;

import io.castlift.podcastspec.RequiredTag;
import io.castlift.text.TextNormalizer;
import io.castlift.text.html.ShowNotesSanitizer;
import jakarta.persistence.Embeddable;
import java.util.List;
import org.hibernate.annotations.JdbcType;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.dialect.type.PostgreSQLJsonPGObjectJsonType;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A show's metadata from a source. An unknown value is null. */
@Embeddable
public record ShowFields(
        @Nullable String title,
        @Nullable String description,
        @Nullable String author,
        @Nullable String ownerName,
        @Nullable String ownerEmail,
        @Nullable String language,
        @Nullable String copyright,
        @Nullable String link,
        @Nullable String imageUrl,
        @Nullable Boolean explicit,

        @JdbcTypeCode(SqlTypes.JSON) @JdbcType(PostgreSQLJsonPGObjectJsonType.class)
        List<String> categories,

        @Nullable String showType,
        @Nullable String podcastGuid,

        // By default Hibernate binds jsonb, which reorders the attributes of a tag.
        @JdbcTypeCode(SqlTypes.JSON) @JdbcType(PostgreSQLJsonPGObjectJsonType.class)
        List<Tag> tags) {

    public static final ShowFields EMPTY = ofTitle(null);

    public ShowFields {
        title = TextNormalizer.collapseWhitespace(title);
        description = TextNormalizer.toStorable(description);
        author = TextNormalizer.toStorable(author);
        ownerName = TextNormalizer.toStorable(ownerName);
        ownerEmail = TextNormalizer.toStorable(ownerEmail);
        language = TextNormalizer.toStorable(language);
        copyright = TextNormalizer.toStorable(copyright);
        link = TextNormalizer.toStorable(link);
        imageUrl = TextNormalizer.toStorable(imageUrl);
        categories = List.copyOf(requireNonNullElse(categories, List.of()));
        showType = TextNormalizer.toStorable(showType);
        podcastGuid = TextNormalizer.toStorable(podcastGuid);
        tags = List.copyOf(requireNonNullElse(tags, List.of()));
    }

    public static ShowFields ofTitle(@Nullable String title) {
        return new ShowFields(
                title, null, null, null, null, null, null, null, null, null, List.of(), null, null, List.of());
    }

    public boolean hasValue(RequiredTag tag) {
        return switch (tag) {
            case TITLE -> title != null;
            case DESCRIPTION -> description != null;
            case IMAGE -> imageUrl != null;
            case LANGUAGE -> language != null;
            case CATEGORY -> !categories.isEmpty();
            case EXPLICIT -> explicit != null;
            case LINK -> link != null;
            case AUTHOR -> author != null;
        };
    }

    /** Returns a copy in which each empty field has the value from {@code defaults}. */
    public ShowFields withDefaults(ShowFields defaults) {
        return new ShowFields(
                coalesce(title, defaults.title),
                coalesce(description, defaults.description),
                coalesce(author, defaults.author),
                coalesce(ownerName, defaults.ownerName),
                coalesce(ownerEmail, defaults.ownerEmail),
                coalesce(language, defaults.language),
                coalesce(copyright, defaults.copyright),
                coalesce(link, defaults.link),
                coalesce(imageUrl, defaults.imageUrl),
                coalesce(explicit, defaults.explicit),
                categories.isEmpty() ? defaults.categories : categories,
                coalesce(showType, defaults.showType),
                coalesce(podcastGuid, defaults.podcastGuid),
                tags.isEmpty() ? defaults.tags : tags);
    }

    public ShowFields withTags(List<Tag> newTags) {
        return new ShowFields(
                title,
                description,
                author,
                ownerName,
                ownerEmail,
                language,
                copyright,
                link,
                imageUrl,
                explicit,
                categories,
                showType,
                podcastGuid,
                newTags);
    }

    public ShowFields withSafeHtml() {
        return new ShowFields(
                title,
                ShowNotesSanitizer.sanitizeIfMarkup(description, link),
                author,
                ownerName,
                ownerEmail,
                language,
                copyright,
                link,
                imageUrl,
                explicit,
                categories,
                showType,
                podcastGuid,
                tags);
    }

    private static <T> @Nullable T coalesce(@Nullable T value, @Nullable T fallback) {
        return value != null ? value : fallback;
    }
}
