package io.castlift.catalog.merge;

import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.MediaFormat;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Propagates an edit of an episode's body or enclosure URL to the fields derived from them. */
public final class DerivedFieldUpdater {
    private final EpisodeFields originalFields;
    private final EpisodeFields editedFields;
    private final EpisodeFields feedFields;
    private final Map<EpisodeField, @Nullable Object> derivedValues = new EnumMap<>(EpisodeField.class);
    private final Set<String> resolvedKeys;

    /**
     * @param feedFields the last values from the feed. An edit that restores the feed's value also restores the feed's
     *     derived values.
     * @param submittedKeys the keys that the edit contains
     */
    public DerivedFieldUpdater(
            EpisodeFields originalFields,
            EpisodeFields editedFields,
            EpisodeFields feedFields,
            Set<String> submittedKeys) {
        this.originalFields = originalFields;
        this.editedFields = editedFields;
        this.feedFields = feedFields;
        this.resolvedKeys = new HashSet<>(submittedKeys);
        if (submittedKeys.contains(EpisodeField.BODY.code())) {
            propagateBody();
        }
        if (submittedKeys.contains(EpisodeField.ENCLOSURE_URL.code())) {
            propagateEnclosureUrl();
        }
    }

    public EpisodeFields getUpdatedFields() {
        return editedFields.with(derivedValues);
    }

    /**
     * Returns the submitted keys and the keys derived from them: a conflict on the body or enclosure is resolved for
     * all of them together.
     */
    public Set<String> getResolvedKeys() {
        return resolvedKeys;
    }

    private void propagateBody() {
        var bodyUpdater = new DuplicateBodyUpdater(originalFields.body(), editedFields.body());
        boolean bodyChanged = !Objects.equals(originalFields.body(), editedFields.body());
        boolean revertedToFeed =
                editedFields.body() != null && editedFields.body().equals(feedFields.body());
        if (bodyUpdater.isDuplicatedIn(originalFields.description()) || originalFields.description() == null) {
            resolvedKeys.add(EpisodeField.DESCRIPTION.code());
            if (bodyChanged) {
                setDerivedValue(
                        EpisodeField.DESCRIPTION,
                        revertedToFeed
                                ? feedFields.description()
                                : bodyUpdater.updateDuplicates(originalFields.description()));
            }
        }
    }

    /**
     * An unchanged file name means the same file at a new URL. The length of a different file is unknown until it is
     * downloaded.
     */
    private void propagateEnclosureUrl() {
        resolvedKeys.addAll(Set.of(EpisodeField.ENCLOSURE_TYPE.code(), EpisodeField.ENCLOSURE_LENGTH.code()));
        String url = editedFields.enclosureUrl();
        if (Objects.equals(url, originalFields.enclosureUrl())) {
            return;
        }
        if (url != null && url.equals(feedFields.enclosureUrl())) {
            setDerivedValue(EpisodeField.ENCLOSURE_TYPE, feedFields.enclosureType());
            setDerivedValue(EpisodeField.ENCLOSURE_LENGTH, feedFields.enclosureLength());
        } else if (originalFields.enclosureUrl() != null
                && !extractFileName(url).equals(extractFileName(originalFields.enclosureUrl()))) {
            setDerivedValue(
                    EpisodeField.ENCLOSURE_TYPE,
                    MediaFormat.findByFileName(extractFileName(url))
                            .filter(MediaFormat::isAppleEnclosure)
                            .map(MediaFormat::getMediaType)
                            .orElse(null));
            setDerivedValue(EpisodeField.ENCLOSURE_LENGTH, null);
        }
    }

    /** Sets {@code field} to {@code value}, unless the edit itself changed that field. */
    private void setDerivedValue(EpisodeField field, @Nullable Object value) {
        if (Objects.equals(originalFields.get(field), editedFields.get(field))) {
            derivedValues.put(field, value);
        }
    }

    private static String extractFileName(@Nullable String url) {
        return HttpUrl.parse(url)
                .map(fileUrl -> StringUtils.substringAfterLast(fileUrl.getPath(), '/'))
                .orElse("");
    }
}
