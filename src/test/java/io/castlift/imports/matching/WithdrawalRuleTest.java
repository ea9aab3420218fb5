package io.castlift.imports.matching;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.matching.WithdrawalRule.Position;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WithdrawalRuleTest {
    private final WithdrawalRule rule = new WithdrawalRule();

    private static Position createPosition(long epochSecond, long order) {
        return new Position(Instant.ofEpochSecond(epochSecond), 1L, order);
    }

    @Test
    void withdrawsOnlyEpisodesNewerThanOldestListed() {
        rule.addListed(createPosition(20, 1), false);
        rule.addListed(new Position(null, 1L, 2), false);
        rule.addListed(createPosition(40, 4), false);

        assertThat(rule.isWithdrawn(createPosition(10, 3))).isFalse();
        assertThat(rule.isWithdrawn(createPosition(30, 3))).isTrue();
        assertThat(rule.isWithdrawn(createPosition(50, 5))).isTrue();
    }

    @Test
    void ignoresListedTrailer() {
        rule.addListed(createPosition(10, 1), true);
        rule.addListed(createPosition(30, 3), false);

        assertThat(rule.isWithdrawn(createPosition(20, 2))).isFalse();
        assertThat(rule.isWithdrawn(new Position(null, 1L, 2))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "3, true", "5, false"})
    void usesImportOrderIfDatesAreEqualOrUnknown(long order, boolean expected) {
        rule.addListed(createPosition(10, 2), false);
        rule.addListed(createPosition(10, 4), false);

        assertThat(rule.isWithdrawn(createPosition(10, order))).isEqualTo(expected);
        assertThat(rule.isWithdrawn(new Position(null, 1L, order))).isEqualTo(expected);
    }

    @Test
    void comparesOrderOnlyWithinOneKnownImport() {
        rule.addListed(new Position(null, 1L, 1), false);
        rule.addListed(new Position(null, 2L, 3), false);
        rule.addListed(new Position(null, null, 0), false);
        rule.addListed(new Position(null, null, 4), false);

        assertThat(rule.isWithdrawn(new Position(null, 1L, 2))).isFalse();
        assertThat(rule.isWithdrawn(new Position(null, null, 2))).isFalse();
    }

    @Test
    void withdrawsNothingFromEmptyFeed() {
        assertThat(rule.isWithdrawn(createPosition(10, 1))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0, 0, true", "1, 1, false", "2, 4, true", "3, 5, false"})
    void trustsReadUnlessMostEpisodesAreMissing(int missingCount, int expectedCount, boolean expected) {
        assertThat(WithdrawalRule.isTrustedRead(missingCount, expectedCount)).isEqualTo(expected);
    }
}
