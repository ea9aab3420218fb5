package io.castlift.cutover;

import io.castlift.cutover.rules.Finding;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/** The findings of one check, loaded from the database one page at a time. Each episode can have several. */
final class LazyFindingList extends AbstractList<Finding> {
    private static final int PAGE_SIZE = 1_000;

    private final CheckRepository checkRepository;
    private final long checkId;
    private final int size;

    LazyFindingList(CheckRepository checkRepository, long checkId, int size) {
        this.checkRepository = checkRepository;
        this.checkId = checkId;
        this.size = size;
    }

    private int pageStartIndex = -1;
    private List<Finding> page = List.of();

    @Override
    public Finding get(int index) {
        int startIndex = Objects.checkIndex(index, size) / PAGE_SIZE * PAGE_SIZE;
        if (startIndex != pageStartIndex) {
            page = checkRepository.listFindings(checkId, startIndex, PAGE_SIZE);
            pageStartIndex = startIndex;
        }
        if (page.isEmpty()) {
            // The iterator would treat an IndexOutOfBoundsException as the end of the list and truncate the findings
            // without an error.
            throw new IllegalStateException("Check " + checkId + " was deleted while its findings were being read.");
        }
        return page.get(index - startIndex);
    }

    @Override
    public int size() {
        return size;
    }
}
