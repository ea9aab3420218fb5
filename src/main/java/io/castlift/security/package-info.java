/** Authentication of the operator and of customers, and a customer's authorization. */
@NullMarked
package io.castlift.security;

import org.jspecify.annotations.NullMarked;
