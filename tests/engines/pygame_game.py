"""A square that the arrow keys move. With the argument "faulty", it crashes on going left."""

import sys

import pygame

WIDTH, HEIGHT = 160, 120


def move(square, keys):
    dx = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    dy = keys[pygame.K_DOWN] - keys[pygame.K_UP]
    if dx < 0 and "faulty" in sys.argv:
        square.face_left()  # HERE
    square.x = (square.x + 2 * dx) % WIDTH
    square.y = (square.y + 2 * dy) % HEIGHT


def main():
    pygame.init()
    window, clock = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.time.Clock()
    square = pygame.Rect(WIDTH // 2, HEIGHT // 2, 12, 12)
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        move(square, pygame.key.get_pressed())
        window.fill("black")
        pygame.draw.rect(window, "white", square)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
