package io.castlift.benchmark;

import java.util.List;
import java.util.stream.Stream;

/** Prints one result row per performance target. */
final class ResultTable {

    private ResultTable() {}

    static void printRow(String label, String format, Object... values) {
        System.out.printf("%-58s %s%n", label, format.formatted(values));
    }

    static String formatVerdict(boolean targetMet) {
        return targetMet ? "holds" : "MISSED";
    }

    static double computeMedian(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    static double measureMedianSeconds(int runCount, Runnable operation) {
        return computeMedian(Stream.generate(() -> Baselines.measureSeconds(operation))
                .limit(runCount)
                .toList());
    }
}
