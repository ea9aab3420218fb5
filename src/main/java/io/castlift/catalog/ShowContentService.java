package io.castlift.catalog;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.time.YearMonth;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.springframework.stereotype.Service;

/** Lists and counts the episode summaries, series, people and comments of a show. */
@Service
public class ShowContentService {
    private final Shows showService;
    private final EpisodeService episodeService;
    private final EpisodeSearchRepository searchRepository;
    private final SeriesRepository seriesRepository;
    private final PersonRepository personRepository;
    private final CommentRepository commentRepository;

    ShowContentService(
            Shows showService,
            EpisodeService episodeService,
            EpisodeSearchRepository searchRepository,
            SeriesRepository seriesRepository,
            PersonRepository personRepository,
            CommentRepository commentRepository) {
        this.showService = showService;
        this.episodeService = episodeService;
        this.searchRepository = searchRepository;
        this.seriesRepository = seriesRepository;
        this.personRepository = personRepository;
        this.commentRepository = commentRepository;
    }

    public CursorPage<EpisodeSearchRepository.EpisodeSummary> listEpisodes(
            long showId, EpisodeFilter filter, CursorPageRequest paging) {
        return searchRepository.list(showId, filter, paging);
    }

    public int countEpisodes(long showId, EpisodeFilter filter) {
        return searchRepository.count(showId, filter);
    }

    public SortedMap<YearMonth, Integer> countEpisodesByMonth(long showId) {
        return searchRepository.countByMonth(showId);
    }

    public Map<Long, String> findEpisodeTitles(Collection<Long> ids) {
        return searchRepository.findTitles(ids);
    }

    public CursorPage<SeriesRepository.Series> listSeries(long showId, CursorPageRequest paging) {
        showService.requireExists(showId);
        return seriesRepository.listByShow(showId, paging);
    }

    public int countSeries(long showId) {
        return seriesRepository.countByShow(showId);
    }

    public List<String> findSeriesTitles(List<Long> ids) {
        return seriesRepository.findTitles(ids);
    }

    public CursorPage<PersonRepository.Person> listPeople(long showId, CursorPageRequest paging) {
        showService.requireExists(showId);
        return personRepository.listByShow(showId, paging);
    }

    public int countPeople(long showId) {
        return personRepository.countByShow(showId);
    }

    public List<String> findPersonNames(List<Long> ids) {
        return personRepository.findNames(ids);
    }

    public CursorPage<CommentRepository.Comment> listComments(long episodeId, CursorPageRequest paging, Html html) {
        if (episodeService.findShowId(episodeId).isEmpty()) {
            throw EpisodeService.createNotFoundException(episodeId);
        }
        return commentRepository.listByEpisode(episodeId, paging, html);
    }

    public CursorPage<CommentRepository.Excerpt> listCommentExcerpts(long showId, CursorPageRequest paging) {
        return commentRepository.listExcerptsByShow(showId, paging);
    }

    public int countComments(long showId) {
        return commentRepository.countByShow(showId);
    }
}
