package io.castlift.webhook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.EpisodeView;
import io.castlift.catalog.Html;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.error.RequestException;
import io.castlift.memory.MemoryLimiter;
import io.castlift.tenant.ExternalIdRepository;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes the JSON payload of a delivery. */
@Component
class PayloadWriter {

    private record EpisodePayload(
            @Nullable String jobId,
            @Nullable String showExternalId,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<String> changed,

            @JsonUnwrapped EpisodeView episode) {}

    private final ShowSecretService secrets;
    private final EpisodeService episodeService;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final DeliveryQueueRepository deliveryQueue;
    private final MemoryLimiter memoryLimiter;
    private final JsonMapper jsonMapper;
    private final ExternalIdRepository externalIdRepository;

    PayloadWriter(
            EpisodeService episodeService,
            EpisodeQueryRepository episodeQueryRepository,
            DeliveryQueueRepository deliveryQueue,
            MemoryLimiter memoryLimiter,
            JsonMapper jsonMapper,
            ExternalIdRepository externalIdRepository,
            ShowSecretService secrets) {
        this.secrets = secrets;
        this.externalIdRepository = externalIdRepository;
        this.episodeService = episodeService;
        this.episodeQueryRepository = episodeQueryRepository;
        this.deliveryQueue = deliveryQueue;
        this.memoryLimiter = memoryLimiter;
        this.jsonMapper = jsonMapper;
    }

    /**
     * An episode is loaded at delivery time and not when its event is recorded, so that webhooks do not slow down the
     * import.
     */
    void writePayload(DeliveryQueueRepository.Claim delivery, OutputStream out) throws IOException {
        try (JsonGenerator generator = jsonMapper
                .writer()
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .createGenerator(out)) {
            generator
                    .writeStartObject()
                    .writePOJOProperty("type", delivery.type())
                    .writePOJOProperty("timestamp", delivery.createdAt())
                    .writeName("data");
            if (delivery.storedSize() != null) {
                // The stored JSON is written directly to the stream. The empty raw value only advances the generator's
                // state.
                generator.writeRawValue("").flush();
                deliveryQueue.copyStoredData(delivery, out);
            } else {
                try (var _ = memoryLimiter
                        .tryReserve(episodeQueryRepository.getEpisodeSize(requireNonNull(delivery.episodeId())))
                        .orElseThrow(MemoryLimiter.MemoryLimitException::new)) {
                    generator.writePOJO(buildEpisodePayload(delivery));
                }
            }
            generator.writeEndObject();
        }
    }

    private Object buildEpisodePayload(DeliveryQueueRepository.Claim delivery) {
        long episodeId = requireNonNull(delivery.episodeId());
        try {
            List<String> changedKeys = delivery.changed() == null
                    ? null
                    : List.of(delivery.changed().split(",", -1));
            EpisodeView episode = episodeService.get(episodeId, Html.SAFE);
            return new EpisodePayload(
                    delivery.jobId(),
                    externalIdRepository.findByShowId(episode.showId()),
                    changedKeys,
                    episode.withRedaction(secrets.getRedactor(episode.showId())));
        } catch (RequestException e) {
            return Map.of("job_id", requireNonNull(delivery.jobId()), "id", episodeId, "deleted", true);
        }
    }
}
