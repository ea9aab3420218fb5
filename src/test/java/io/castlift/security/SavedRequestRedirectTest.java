package io.castlift.security;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedRequestRedirectTest {
    @ParameterizedTest
    @ValueSource(strings = {"/ui", "/ui/shows/7/episodes?q=a%20b&status=draft"})
    void acceptsPagePath(String path) {
        assertThat(SavedRequestRedirect.validatePagePath(path)).contains(path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://other.example/ui",
                "//other.example",
                "/ui//other.example",
                "/ui/../shows",
                "/ui/{id}",
                "/shows"
            })
    void rejectsOtherOriginsAndPaths(String path) {
        assertThat(SavedRequestRedirect.validatePagePath(path)).isEmpty();
    }
}
