package io.castlift.catalog;

import io.castlift.catalog.secrets.SecretRestorer;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.source.EpisodeFields;
import java.util.Map;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Restores the secrets in the edits of clients and forms, which have read redacted values. */
@Service
public class RedactedEditService {
    private final ShowSecretService secretService;
    private final Shows showService;
    private final EpisodeService episodeService;
    private final JsonMapper jsonMapper;

    RedactedEditService(
            ShowSecretService secretService, Shows showService, EpisodeService episodeService, JsonMapper jsonMapper) {
        this.secretService = secretService;
        this.showService = showService;
        this.episodeService = episodeService;
        this.jsonMapper = jsonMapper;
    }

    /** @param html the mode in which the client read the description */
    public <T> Map<String, T> restoreShowChanges(long showId, Map<String, T> changes, Html html) {
        return SecretRestorer.containsMask(changes)
                ? restoreChanges(showId, showService.get(showId, html), changes)
                : changes;
    }

    /** @param html the mode in which the client read the show notes */
    public <T> Map<String, T> restoreEpisodeChanges(long episodeId, Map<String, T> changes, Html html) {
        if (!SecretRestorer.containsMask(changes)) {
            return changes;
        }
        EpisodeView episode = episodeService.get(episodeId, html);
        return restoreChanges(episode.showId(), episode, changes);
    }

    /** A new episode has no stored secret to restore, so a redacted URL in {@code fields} is rejected. */
    Map<String, Object> rejectRedactedUrls(long showId, Map<String, Object> fields) {
        return SecretRestorer.containsMask(fields) ? restoreChanges(showId, EpisodeFields.EMPTY, fields) : fields;
    }

    private <T> Map<String, T> restoreChanges(long showId, Object stored, Map<String, T> changes) {
        return new SecretRestorer(secretService.getRedactor(showId), jsonMapper.valueToTree(stored))
                .restoreChanges(changes);
    }
}
