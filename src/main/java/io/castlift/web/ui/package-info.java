/** The page controllers and view models of the web UI. */
@NullMarked
package io.castlift.web.ui;

import org.jspecify.annotations.NullMarked;
