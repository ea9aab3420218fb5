package io.castlift.webhook;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/webhooks")
class WebhookController {

    record Subscription(@Nullable String url, @Nullable List<EventType> events) {}

    @Schema(name = "Resent")
    record ResendResponse(int resent) {}

    private final WebhookService webhookService;

    WebhookController(WebhookService webhookService) {
        this.webhookService = webhookService;
    }

    @Operation(summary = "Subscribe a URL to events. The response contains the signing secret once.")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Webhook createWebhook(@RequestBody Subscription subscription) {
        return webhookService.create(subscription.url(), subscription.events());
    }

    @Operation(summary = "List webhooks")
    @GetMapping
    CursorPage<Webhook> listWebhooks(CursorPageRequest paging) {
        return webhookService.list(paging);
    }

    @Operation(summary = "Delete a webhook and its pending deliveries")
    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteWebhook(@PathVariable long id) {
        webhookService.delete(id);
    }

    @Operation(summary = "Switch on a webhook whose endpoint responded with 410")
    @PostMapping("/{id}/switch-on")
    Webhook switchOnWebhook(@PathVariable long id) {
        return webhookService.enableWebhook(id);
    }

    @Operation(summary = "Send one delivery again, or all that have failed")
    @PostMapping("/{id}/resend")
    ResendResponse resendDeliveries(@PathVariable long id, @RequestParam("delivery_id") @Nullable Long deliveryId) {
        return new ResendResponse(webhookService.resendDeliveries(id, deliveryId));
    }

    @Operation(summary = "List recent deliveries and their results, newest first")
    @GetMapping("/{id}/deliveries")
    CursorPage<Delivery> listDeliveries(@PathVariable long id, CursorPageRequest paging) {
        return webhookService.listDeliveries(id, paging);
    }
}
