package io.castlift.web.ui;

import static java.util.Objects.requireNonNull;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.Pluralizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * The pagination footer of a list: the total count and the links to adjacent pages. Cursors are forward-only, so each
 * link includes the cursors of the preceding pages.
 *
 * @param total a label, such as "812 episodes"
 */
public record Pager(
        String total,
        int number,
        @Nullable String first,
        @Nullable String previous,
        @Nullable String next) {
    static final int PAGE_SIZE = 50;

    /** Limits the link length. Pages before the retained cursors are reachable only from the first page. */
    private static final int MAX_CURSOR_HISTORY = 100;

    private static final Pattern CURSOR_PATTERN = Pattern.compile("[\\d_.-]{1,4000}");

    static CursorPageRequest createPageRequest(@Nullable String cursor) {
        return new CursorPageRequest(PAGE_SIZE, cursor);
    }

    /** Creates the pager for {@code page} from the current request's URL. */
    static Pager of(CursorPage<?> page, long totalCount, String singular, String plural) {
        UriComponents currentUrl =
                ServletUriComponentsBuilder.fromCurrentRequest().build();
        String cursor = getQueryParameter(currentUrl, "cursor");
        int pageNumber = cursor.isEmpty() ? 1 : Math.max(2, NumberUtils.toInt(getQueryParameter(currentUrl, "page")));
        List<String> cursorHistory = List.of(StringUtils.split(getQueryParameter(currentUrl, "history"), '.'));
        List<String> nextCursorHistory = Stream.concat(cursorHistory.stream(), Stream.of(cursor))
                .filter(StringUtils::isNotEmpty)
                .skip(cursorHistory.size() < MAX_CURSOR_HISTORY ? 0 : 1)
                .toList();
        String firstPageLink = buildPageLink(currentUrl, 1, "", List.of());
        return new Pager(
                Pluralizer.formatCount(totalCount, singular, plural),
                pageNumber,
                pageNumber > 2 ? firstPageLink : null,
                pageNumber == 2
                        ? firstPageLink
                        : cursorHistory.isEmpty()
                                ? null
                                : buildPageLink(
                                        currentUrl,
                                        pageNumber - 1,
                                        cursorHistory.getLast(),
                                        cursorHistory.subList(0, cursorHistory.size() - 1)),
                page.next() == null ? null : buildPageLink(currentUrl, pageNumber + 1, page.next(), nextCursorHistory));
    }

    private static String getQueryParameter(UriComponents url, String name) {
        return Optional.ofNullable(url.getQueryParams().getFirst(name))
                .filter(CURSOR_PATTERN.asMatchPredicate())
                .orElse("");
    }

    private static String buildPageLink(
            UriComponents currentUrl, int pageNumber, String cursor, List<String> cursorHistory) {
        return UriComponentsBuilder.fromPath(requireNonNull(currentUrl.getPath()))
                .queryParams(currentUrl.getQueryParams())
                .replaceQueryParam("cursor", pageNumber == 1 ? List.of() : List.of(cursor))
                .replaceQueryParam("page", pageNumber == 1 ? List.of() : List.of(pageNumber))
                .replaceQueryParam(
                        "history", cursorHistory.isEmpty() ? List.of() : List.of(String.join(".", cursorHistory)))
                .build()
                .toUriString();
    }
}
