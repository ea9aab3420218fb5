package io.castlift.paging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagingTest {
    @Test
    void endsWindowAtMaxCountOrMaxSize() {
        assertThat(Stream.of(1, 1, 1, 4, 6, 20, 2)
                        .gather(SizeGatherers.<Integer>windowBySize(3, 10, size -> size))
                        .toList())
                .containsExactly(List.of(1, 1, 1), List.of(4, 6), List.of(20), List.of(2));
    }

    @Test
    void iteratesPastEmptyPagesAndLoadsEachPageOnDemand() {
        List<List<String>> pages = List.of(List.of("a"), List.of(), List.of("b", "c"));
        List<Long> loadedIndexes = new ArrayList<>();
        Iterable<String> items = CursorPageRequest.iterateAll(request -> {
            long index = request.getLowerBound();
            loadedIndexes.add(index);
            return new CursorPage<>(pages.get((int) index), index == 2 ? null : String.valueOf(index + 1));
        });

        assertThat(items.iterator().next()).isEqualTo("a");
        assertThat(loadedIndexes).containsExactly(0L);
        assertThat(items).containsExactly("a", "b", "c");
    }

    @Test
    void rejectsInvalidLimitAndCursor() {
        assertThatThrownBy(() -> new CursorPageRequest(1_001, null).getPageSize())
                .hasMessage("limit must be from 1 to 1,000, but is 1,001.");
        assertThatThrownBy(() -> new CursorPageRequest(null, "x").getLowerBound())
                .hasMessageContaining("cursor 'x'");
    }
}
