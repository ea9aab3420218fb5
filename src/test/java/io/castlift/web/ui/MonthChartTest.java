package io.castlift.web.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.YearMonth;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class MonthChartTest {
    @Test
    void includesEmptyMonthsAndExcludesOutliers() {
        var counts = new TreeMap<>(Map.of(YearMonth.of(204, 1), 9, YearMonth.of(2024, 1), 2, YearMonth.of(2024, 4), 1));

        MonthChart chart = MonthChart.of(counts).orElseThrow();

        assertThat(chart.bars()).extracting(MonthChart.Bar::episodes).containsExactly(2, 0, 0, 1);
        assertThat(chart.longestGap()).isEqualTo("from Feb 2024 to Mar 2024");
    }
}
