package io.castlift.catalog;

import io.castlift.memory.MemoryLimiter;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.tenant.CustomerPrincipal;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Searches shows by title. A customer's results contain only their own show; a null {@code customer} is the operator. */
@Service
public class ShowSearchService {
    private final ShowRepository showRepository;
    private final ShowQueryRepository queryRepository;
    private final MemoryLimiter memoryLimiter;

    ShowSearchService(ShowRepository showRepository, ShowQueryRepository queryRepository, MemoryLimiter memoryLimiter) {
        this.showRepository = showRepository;
        this.queryRepository = queryRepository;
        this.memoryLimiter = memoryLimiter;
    }

    /** Lists the shows that match {@code searchText} and {@code externalId}, newest first. */
    public CursorPage<ShowView> list(
            @Nullable String searchText,
            @Nullable String externalId,
            CursorPageRequest paging,
            Html html,
            @Nullable CustomerPrincipal customer) {
        var rowSizes =
                queryRepository.findSizes(searchText, customer == null ? null : customer.showId(), externalId, paging);
        return paging.loadPageBySize(rowSizes, memoryLimiter, showRepository::findByIdInOrderByIdDesc)
                .map(show -> show.toView(html));
    }

    public int count(@Nullable String searchText, @Nullable CustomerPrincipal customer) {
        return queryRepository.count(searchText, customer == null ? null : customer.showId());
    }
}
