package io.castlift.web.ui;

import io.castlift.catalog.Html;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import org.springframework.stereotype.Component;
import org.springframework.ui.Model;

/** Provides the model attributes for the header of a show's pages: the cover, the name and the tabs. */
@Component
class ShowHeaderModel {
    private final Shows showService;
    private final ImageUrlResolver imageUrlResolver;

    ShowHeaderModel(Shows showService, ImageUrlResolver imageUrlResolver) {
        this.showService = showService;
        this.imageUrlResolver = imageUrlResolver;
    }

    /** Returns the show with its unsanitized description, which a template must render only as escaped text. */
    ShowView addToModel(Model model, long showId) {
        ShowView show = showService.get(showId, Html.RAW);
        model.addAttribute("show", show)
                .addAttribute(
                        "cover",
                        imageUrlResolver.resolveDisplayUrl(showId, show.fields().imageUrl()));
        return show;
    }
}
