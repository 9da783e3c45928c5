// OpenSSL's random numbers, and so Node's. Its generator mixes in its own address and the thread's,
// which the heap's settings change. So a hosted game gets the shim's bytes in its place.
#ifndef SHIM_TOOLKITS_OPENSSL_H
#define SHIM_TOOLKITS_OPENSSL_H

void replace_openssl_generator(void);

#endif
