package io.castlift.web.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.error.RequestException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class FormDiffTest {
    private static JsonNode buildValues(String title, String author) {
        return JsonMapper.shared().valueToTree(Map.of("title", title, "author", author));
    }

    private static Map<String, String> buildFormWithEditedTitle() {
        Map<String, String> form = new HashMap<>(FormDiff.buildHashInputs(buildValues("Original", "Ada")));
        form.putAll(Map.of("title", "Edited", "author", "Ada"));
        return form;
    }

    @Test
    void keepsConcurrentChangeOfUnmodifiedField() {
        assertThat(FormDiff.extractChanges(buildFormWithEditedTitle(), buildValues("Original", "Grace")))
                .isEqualTo(Map.of("title", "Edited"));
    }

    @Test
    void rejectsConcurrentChangeOfModifiedField() {
        assertThatThrownBy(() -> FormDiff.extractChanges(buildFormWithEditedTitle(), buildValues("Synced", "Ada")))
                .isInstanceOfSatisfying(
                        RequestException.class,
                        exception -> assertThat(exception.toMessage().toDisplayText())
                                .startsWith("Title was changed"));
    }
}
