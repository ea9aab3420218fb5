/** Webhook subscriptions, the transactional outbox and deliveries. */
@NullMarked
package io.castlift.webhook;

import org.jspecify.annotations.NullMarked;
