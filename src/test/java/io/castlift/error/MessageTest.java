package io.castlift.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MessageTest {
    @Test
    void namesFieldByKeyInApiAndByLabelInWebUi() {
        Message message = Message.of("api.invalid_value", new FieldKey("enclosure_url"));

        assertThat(message).hasToString("The value of 'enclosure_url' is not valid.");
        assertThat(message.toDisplayText()).isEqualTo("Audio URL is not valid.");
    }

    @Test
    void usesDisplayTextOfNestedMessage() {
        Message message = Message.of("api.text", Message.of("api.upload_too_large"));

        assertThat(message.toString()).contains("castlift.fetch.max-size");
        assertThat(message.toDisplayText()).isEqualTo("The upload is larger than the limit.");
    }

    @Test
    void printsArgumentsVerbatimExceptNul() {
        assertThat(Message.ofText("it's {0}\0")).hasToString("it's {0}");
    }

    @Test
    void omitsZeroCountsFromUndoNotice() {
        assertThat(Message.of("ui.undone", 1, 0, 0)).hasToString("Undone: 1 item removed.");
        assertThat(Message.of("ui.undone", 1200, 1, 2))
                .hasToString(
                        "Undone: 1,200 items removed. Previous values were restored in 1 item. 2 were kept: edited, published or referenced since.");
    }
}
