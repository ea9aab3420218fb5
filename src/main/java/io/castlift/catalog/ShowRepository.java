package io.castlift.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface ShowRepository extends JpaRepository<Show, Long> {

    List<Show> findByIdInOrderByIdDesc(List<Long> ids);

    @Query("select coalesce(sourceFeedUrl, '') from Show where id = :id")
    Optional<String> findSourceFeedUrl(long id);

    @Query("select episodeCount from Show where id = :id")
    int getEpisodeCount(long id);

    @Query("select fields.link from Show where id = :id")
    Optional<String> findWebsiteUrl(long id);

    @Query("select id from Show where sourceFeedUrl in :feedUrls order by id")
    List<Long> findIdsBySourceFeedUrls(Collection<String> feedUrls);

    @Query("select min(id) from Show where lower(fields.podcastGuid) = lower(:podcastGuid)")
    Optional<Long> findIdByPodcastGuid(String podcastGuid);
}
