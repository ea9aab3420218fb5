package io.castlift.web.ui;

import static java.util.Objects.requireNonNullElse;

import io.castlift.paging.CursorPage;
import io.castlift.text.Pluralizer;
import io.castlift.webhook.Delivery;
import io.castlift.webhook.EventType;
import io.castlift.webhook.Webhook;
import io.castlift.webhook.WebhookService;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

@Controller
@RequestMapping("/ui/webhooks")
class WebhookPageController {

    private final WebhookService webhookService;

    WebhookPageController(WebhookService webhookService) {
        this.webhookService = webhookService;
    }

    @GetMapping
    String listWebhooks(@RequestParam @Nullable String cursor, Model model) {
        CursorPage<Webhook> page = webhookService.list(Pager.createPageRequest(cursor));
        model.addAttribute("webhooks", page.items())
                .addAttribute("events", EventType.values())
                .addAttribute("pager", Pager.of(page, webhookService.count(), "webhook", "webhooks"));
        return "webhooks";
    }

    @PostMapping
    String createWebhook(
            @RequestParam String url,
            @RequestParam @Nullable List<EventType> events,
            RedirectAttributes redirectAttributes) {
        Webhook webhook = webhookService.create(url, requireNonNullElse(events, List.of()));
        redirectAttributes.addFlashAttribute("secret", webhook.secret());
        return "redirect:/ui/webhooks/" + webhook.id();
    }

    @GetMapping("/{id}")
    String listDeliveries(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        CursorPage<Delivery> page = webhookService.listDeliveries(id, Pager.createPageRequest(cursor));
        model.addAttribute("webhook", webhookService.get(id))
                .addAttribute("deliveries", page.items())
                .addAttribute("pager", Pager.of(page, webhookService.countDeliveries(id), "delivery", "deliveries"));
        return "webhook";
    }

    @PostMapping("/{id}/enable")
    String enableWebhook(@PathVariable long id, RedirectAttributes redirectAttributes) {
        webhookService.enableWebhook(id);
        redirectAttributes.addFlashAttribute(
                "notice", "The webhook is enabled. Events that occurred while it was disabled are not sent.");
        return "redirect:/ui/webhooks/" + id;
    }

    @PostMapping("/{id}/resend")
    String resendDeliveries(
            @PathVariable long id, @RequestParam @Nullable Long delivery, RedirectAttributes redirectAttributes) {
        redirectAttributes.addFlashAttribute(
                "notice",
                Pluralizer.formatCount(webhookService.resendDeliveries(id, delivery), "delivery", "deliveries")
                        + " will be sent again.");
        return "redirect:/ui/webhooks/" + id;
    }

    @PostMapping("/{id}/delete")
    String deleteWebhook(@PathVariable long id, RedirectAttributes redirectAttributes) {
        webhookService.delete(id);
        redirectAttributes.addFlashAttribute("notice", "The webhook is deleted.");
        return "redirect:/ui/webhooks";
    }
}
