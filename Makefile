# `make help` lists the targets. Each part of the project keeps its own rules in mk/.
BUILD ?= build
PREFIX ?= /usr/local
PYTHON := scripts/python
SETUP := scripts/setup.sh

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all help clean install test lint

-include mk/remote.mk mk/shim.mk mk/host.mk mk/game.mk mk/harness.mk

clean: ## Remove everything that was built
	rm -rf $(BUILD)

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 20
