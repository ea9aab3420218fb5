package io.castlift.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.springframework.boot.http.client.InetAddressFilter;

/**
 * Rejects non-public IP addresses. It runs during DNS resolution, so it checks the address that each redirect hop
 * connects to.
 */
final class FilteringDnsResolver extends SystemDefaultDnsResolver {

    static final class BlockedAddressException extends UnknownHostException {}

    private final InetAddressFilter addressFilter;

    FilteringDnsResolver(List<String> allowedNetworks) {
        InetAddressFilter externalFilter = InetAddressFilter.externalAddresses();
        addressFilter =
                allowedNetworks.isEmpty() ? externalFilter : externalFilter.or(allowedNetworks.toArray(String[]::new));
    }

    boolean isAllowed(InetAddress address) {
        return addressFilter.matches(address);
    }

    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses =
                Stream.of(super.resolve(host)).filter(this::isAllowed).toArray(InetAddress[]::new);
        if (addresses.length == 0) {
            throw new BlockedAddressException();
        }
        return addresses;
    }
}
