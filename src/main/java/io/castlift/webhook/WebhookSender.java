package io.castlift.webhook;

import io.castlift.http.FetchClient;
import io.castlift.http.FetchException;
import io.castlift.http.FetchRequest;
import io.castlift.http.RetryPolicy;
import io.castlift.http.url.HttpUrl;
import io.castlift.memory.MemoryLimiter;
import io.castlift.memory.TempFileScope;
import io.castlift.queue.Lease;
import io.castlift.queue.QueuePoller;
import io.castlift.queue.WorkQueue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/**
 * Sends deliveries. Each endpoint has at most one worker, so its deliveries are sequential and an unavailable endpoint
 * blocks no other.
 */
@Component
class WebhookSender implements WorkQueue<DeliveryQueueRepository.Claim> {

    /**
     * After this many consecutive failures, an endpoint is skipped until the next poll, which bounds the load from an
     * unavailable endpoint's backlog.
     */
    private static final int MAX_CONSECUTIVE_FAILURES = 3;

    /** Well above the retry policy's attempt limit, because restarts also interrupt attempts. */
    private static final int MAX_STARTED_ATTEMPTS = 200;

    private static final RetryPolicy RETRY_POLICY = RetryPolicy.forWebhooks();

    private final DeliveryQueueRepository deliveryQueue;
    private final PayloadWriter payloadWriter;
    private final FetchClient fetcher;
    private final Clock clock;
    private final Map<Long, Integer> failuresByWebhook = new ConcurrentHashMap<>();

    WebhookSender(
            DeliveryQueueRepository deliveryQueue, PayloadWriter payloadWriter, FetchClient fetcher, Clock clock) {
        this.deliveryQueue = deliveryQueue;
        this.payloadWriter = payloadWriter;
        this.fetcher = fetcher;
        this.clock = clock;
    }

    @Bean
    static QueuePoller<DeliveryQueueRepository.Claim> webhookPoller(WebhookSender sender) {
        return new QueuePoller<>(
                new QueuePoller.Settings(
                        "webhook",
                        Thread.ofVirtual(),
                        QueuePoller.UNLIMITED,
                        Duration.ofMillis(500),
                        Lease.RENEW_INTERVAL,
                        Duration.ofSeconds(2)),
                sender);
    }

    @Override
    public List<DeliveryQueueRepository.Claim> claimTasks(
            int idleWorkerCount, List<DeliveryQueueRepository.Claim> runningClaims) {
        return deliveryQueue.claimExcludingWebhooks(runningClaims.stream()
                .map(DeliveryQueueRepository.Claim::webhookId)
                .toList());
    }

    @Override
    public void runTask(DeliveryQueueRepository.Claim delivery, Lease lease) {
        if (delivery.attempts() > MAX_STARTED_ATTEMPTS) {
            deliveryQueue.markPermanentlyFailed(delivery);
            return;
        }
        // The body is buffered on disk, so that a slow endpoint does not retain heap memory.
        try (var tempFiles = new TempFileScope()) {
            FileChannel body = tempFiles.createFile();
            payloadWriter.writePayload(delivery, Channels.newOutputStream(body));
            sendDelivery(delivery, body, lease);
        } catch (IOException | RuntimeException e) {
            // Blocking for memory or disk space would delay later deliveries, and the failure is not caused by the
            // endpoint.
            if (!(e instanceof MemoryLimiter.MemoryLimitException)
                    && TempFileScope.describeStorageError(e).isEmpty()) {
                throw ExceptionUtils.asRuntimeException(e);
            }
            deliveryQueue.postponeDelivery(delivery);
        }
    }

    @Override
    public boolean renewClaim(DeliveryQueueRepository.Claim delivery) {
        return deliveryQueue.renewLease(delivery);
    }

    @Override
    public void releaseClaim(DeliveryQueueRepository.Claim delivery) {
        deliveryQueue.postponeDelivery(delivery);
    }

    private static InputStream openFromStart(FileChannel body) throws IOException {
        return CloseShieldInputStream.wrap(Channels.newInputStream(body.position(0)));
    }

    private void sendDelivery(DeliveryQueueRepository.Claim delivery, FileChannel body, Lease lease)
            throws IOException {
        var request = new FetchRequest(
                HttpUrl.parse(delivery.url()).orElseThrow(),
                WebhookSigner.buildSignatureHeaders(
                        delivery.secret(), delivery.getMessageId(), clock.instant(), openFromStart(body)),
                DeliveryQueueRepository.ATTEMPT_TIMEOUT);
        try {
            deliveryQueue.markDelivered(
                    delivery,
                    lease.callInterruptibly(() -> fetcher.postJson(request, openFromStart(body), body.size())));
            failuresByWebhook.remove(delivery.webhookId());
        } catch (FetchException e) {
            // An endpoint unsubscribes by responding with 410 Gone.
            if (e.getStatus() == 410) {
                deliveryQueue.disableWebhook(delivery.webhookId());
            }
            deliveryQueue.recordFailedAttempt(
                    delivery, openFromStart(body), body.size(), e, RETRY_POLICY.getRetryDelay(e, delivery.attempts()));
            failuresByWebhook.merge(delivery.webhookId(), 1, Integer::sum);
        }
    }

    @Override
    public Optional<DeliveryQueueRepository.Claim> claimNextTask(DeliveryQueueRepository.Claim completedClaim) {
        long webhookId = completedClaim.webhookId();
        Optional<DeliveryQueueRepository.Claim> nextClaim =
                failuresByWebhook.getOrDefault(webhookId, 0) < MAX_CONSECUTIVE_FAILURES
                        ? deliveryQueue.claimForWebhook(webhookId)
                        : Optional.empty();
        if (nextClaim.isEmpty()) {
            failuresByWebhook.remove(webhookId);
        }
        return nextClaim;
    }
}
