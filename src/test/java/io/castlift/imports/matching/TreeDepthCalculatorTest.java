package io.castlift.imports.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TreeDepthCalculatorTest {

    @Test
    void assignsParentDepthPlusOneExceptInCycles() {
        var random = new Random(3);
        for (int round = 0; round < 500; round++) {
            int size = random.nextInt(1, 30);
            long[] parents = random.longs(size, 0, size + 3).toArray();
            int[] depths =
                    TreeDepthCalculator.computeDepths(LongStream.range(0, size).toArray(), parents);
            for (int i = 0; i < size; i++) {
                long index = i;
                boolean inCycle = LongStream.iterate(
                                parents[i], ancestor -> ancestor < size, ancestor -> parents[(int) ancestor])
                        .limit(size)
                        .anyMatch(ancestor -> ancestor == index);
                assertThat(depths[i]).isEqualTo(inCycle ? 0 : 1 + (parents[i] < size ? depths[(int) parents[i]] : 0));
            }
        }
    }

    @Test
    void computesLongChainWithoutStackOverflow() {
        assertThat(
                        TreeDepthCalculator.computeDepths(
                                LongStream.range(0, 500_000).toArray(),
                                LongStream.range(1, 500_001).toArray())[0])
                .isEqualTo(500_000);
    }
}
