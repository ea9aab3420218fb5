package io.castlift.catalog.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.database.StoredJson;
import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretRestorerTest {
    private static final String SECRET = "k7Qx9mZp2Lr8Vt4W";
    private static final Redactor REDACTOR = new Redactor(UrlSecrets.ofRedacted(
            HttpUrl.parse("https://example.com/feed?token=" + SECRET).orElseThrow(), false));

    @Test
    void restoresSecretsInRedactedTags() {
        List<Tag> tags = List.of(new Tag(
                "atom:link",
                null,
                Map.of("href", "https://example.com/feed?token=" + SECRET),
                null,
                List.of(Tag.of("page", "https://example.com/page?key=" + SECRET))));
        ShowFields stored = ShowFields.EMPTY.withTags(tags);

        List<Tag> redactedTags = REDACTOR.redactFields(stored).tags();

        assertThat(redactedTags.toString()).doesNotContain(SECRET).contains("token=***", "key=***");
        assertThat(new SecretRestorer(REDACTOR, StoredJson.toTree(stored)).restoreChanges(Map.of("tags", redactedTags)))
                .containsEntry("tags", tags);
    }
}
